# The one holder of the private key. It is also the one writer of the audit log, so a
# vault needs exactly one. Nothing in the cluster may reach it until you add a policy
# for your ingress; until then, use `kubectl port-forward`.
apiVersion: v1
kind: PersistentVolumeClaim # for registered skills, and the copy of the audit log's head
metadata: {name: console, namespace: traceveil}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: console, namespace: traceveil}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: console}
  template:
    metadata:
      labels: {app: console}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: console
          image: traceveil
          args:
            - console
            - --config=/etc/traceveil/traceveil.yaml
            - --console=0.0.0.0:4320
            - --private-key=/run/traceveil/private/vault.key
          envFrom:
            - secretRef: {name: traceveil-credentials}
          ports:
            - {name: https, containerPort: 4320}
          readinessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/traceveil}
            - {name: keys, mountPath: /run/traceveil/keys}
            - {name: tls, mountPath: /run/traceveil/tls}
            - {name: private, mountPath: /run/traceveil/private}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: traceveil}
        - name: keys
          secret: {secretName: traceveil-keys, defaultMode: 0440}
        - name: tls
          secret: {secretName: traceveil-tls, defaultMode: 0440}
        - name: private
          secret: {secretName: traceveil-private-key, defaultMode: 0440}
        - name: data
          persistentVolumeClaim: {claimName: console}
