# The model reads raw text, so network.yaml gives it no route out, not even DNS. A
# job that sees no traces downloads it to the shared volume.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: models, namespace: traceveil}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ollama, namespace: traceveil}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: ollama}
  template:
    metadata:
      labels: {app: ollama}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ollama
          image: ollama/ollama:0.24.0
          env:
            - {name: HOME, value: /models}
            - {name: OLLAMA_NO_CLOUD, value: "1"}
          readinessProbe:
            httpGet: {path: /, port: 11434}
          resources:
            requests: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: models}
---
apiVersion: v1
kind: Service
metadata: {name: ollama, namespace: traceveil}
spec:
  selector: {app: ollama}
  ports:
    - {name: http, port: 11434}
---
apiVersion: batch/v1
kind: Job
metadata: {name: model-download, namespace: traceveil}
spec:
  template:
    metadata:
      labels: {app: model-download}
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      affinity:
        podAffinity: # the volume attaches to one node
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: ollama}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: download
          image: ollama/ollama:0.24.0
          command: [sh, -c, 'ollama serve & until ollama list; do sleep 1; done; ollama pull "$MODEL"']
          env:
            - {name: HOME, value: /models}
            - {name: MODEL, value: "qwen3:4b-instruct"}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: models}
