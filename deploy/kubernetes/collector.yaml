apiVersion: apps/v1
kind: Deployment
metadata: {name: collector, namespace: traceveil}
spec:
  replicas: 2
  selector:
    matchLabels: {app: collector}
  template:
    metadata:
      labels: {app: collector}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: collector
          image: otel/opentelemetry-collector-contrib:0.166.0
          args: # what agents send is raw, so it comes by TLS
            - --config=/etc/otelcol-contrib/config.yaml
            - --set=receivers.otlp.protocols.grpc.tls.cert_file=/run/collector/tls/tls.crt
            - --set=receivers.otlp.protocols.grpc.tls.key_file=/run/collector/tls/tls.key
            - --set=receivers.otlp.protocols.http.tls.cert_file=/run/collector/tls/tls.crt
            - --set=receivers.otlp.protocols.http.tls.key_file=/run/collector/tls/tls.key
          env:
            - {name: COLLECTOR_HOST, value: 0.0.0.0}
            - {name: KAFKA_BROKER, value: "kafka.kafka.svc:9093"}
            - {name: KAFKA_SASL_MECHANISM, value: SCRAM-SHA-512}
          envFrom:
            - secretRef: {name: collector-credentials}
          readinessProbe:
            tcpSocket: {port: 4318}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/otelcol-contrib}
            - {name: tls, mountPath: /run/collector/tls}
      volumes:
        - name: config
          configMap: {name: collector}
        - name: tls
          secret: {secretName: collector-tls, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata: {name: collector, namespace: traceveil}
spec:
  selector: {app: collector}
  ports:
    - {name: grpc, port: 4317}
    - {name: http, port: 4318}
