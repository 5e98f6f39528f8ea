apiVersion: apps/v1
kind: Deployment
metadata: {name: traceveil, namespace: traceveil}
spec:
  replicas: 2
  selector:
    matchLabels: {app: traceveil}
  template:
    metadata:
      labels: {app: traceveil}
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service named traceveil would set TRACEVEIL_* variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: traceveil
          image: traceveil
          args: [run, --config, /etc/traceveil/traceveil.yaml]
          envFrom:
            - secretRef: {name: traceveil-credentials}
          ports:
            - {name: https, containerPort: 4318}
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/traceveil}
            - {name: keys, mountPath: /run/traceveil/keys}
            - {name: tls, mountPath: /run/traceveil/tls}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: traceveil}
        - name: keys
          secret: {secretName: traceveil-keys, defaultMode: 0440}
        - name: tls
          secret: {secretName: traceveil-tls, defaultMode: 0440}
        - name: data # for its copies of the registered skills
          emptyDir: {medium: Memory}
---
apiVersion: v1
kind: Service
metadata:
  name: traceveil
  namespace: traceveil
  labels: {app: traceveil}
spec:
  # Metrics and the Langfuse callback must stay reachable while a destination is down.
  publishNotReadyAddresses: true
  selector: {app: traceveil}
  ports:
    - {name: https, port: 4318}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: traceveil, namespace: traceveil}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: traceveil}
