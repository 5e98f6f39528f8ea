apiVersion: v1
kind: Namespace
metadata:
  name: traceveil
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: Namespace
metadata:
  name: agents
