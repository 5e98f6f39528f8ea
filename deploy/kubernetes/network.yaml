# Agents reach DNS and the collector, and nothing else. Allow their model API and
# tools with further policies; never allow a tracing backend.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: only-the-collector, namespace: agents}
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: traceveil}}
          podSelector: {matchLabels: {app: collector}}
      ports: [{port: 4317}, {port: 4318}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny-all, namespace: traceveil}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: collector, namespace: traceveil}
spec:
  podSelector: {matchLabels: {app: collector}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: agents}}
      ports: [{port: 4317}, {port: 4318}]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kafka}}
      ports: [{port: 9093}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: worker, namespace: traceveil}
spec:
  podSelector: {matchLabels: {app: traceveil}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
      ports: [{port: 4318}]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kafka}}
      ports: [{port: 9093}]
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: storage}}
      ports: [{port: 9000}]
    - to:
        - podSelector: {matchLabels: {app: ollama}}
      ports: [{port: 11434}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: console, namespace: traceveil}
spec:
  podSelector: {matchLabels: {app: console}}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kafka}}
      ports: [{port: 9093}]
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: storage}}
      ports: [{port: 9000}]
    - to:
        - podSelector: {matchLabels: {app: ollama}}
      ports: [{port: 11434}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: model, namespace: traceveil}
spec:
  podSelector: {matchLabels: {app: ollama}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app: traceveil}}
        - podSelector: {matchLabels: {app: console}}
      ports: [{port: 11434}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: model-download, namespace: traceveil}
spec:
  podSelector: {matchLabels: {app: model-download}}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
    - ports: [{port: 443}]
