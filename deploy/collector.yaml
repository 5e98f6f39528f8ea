# An OpenTelemetry Collector (contrib) that takes OTLP from agents and writes it to
# the raw topic. It has no other exporter, so nothing leaves it unsanitized.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:COLLECTOR_HOST}:4317
        max_recv_msg_size_mib: 16
      http:
        endpoint: ${env:COLLECTOR_HOST}:4318

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 400

exporters:
  kafka:
    brokers: ["${env:KAFKA_BROKER}"]
    auth:
      sasl:
        mechanism: ${env:KAFKA_SASL_MECHANISM}
        username: collector
        password: ${env:KAFKA_COLLECTOR_PASSWORD}
    tls:
      insecure: ${env:KAFKA_PLAINTEXT:-false}
    # One topic, keyed by trace: the spans and logs of a trace then reach the same
    # worker, which remembers that the trace loaded a skill.
    traces: {topic: raw, encoding: otlp_proto}
    logs: {topic: raw, encoding: otlp_proto}
    partition_traces_by_id: true
    partition_logs_by_trace_id: true
    producer:
      required_acks: -1
      compression: zstd
      max_message_bytes: 16000000
    # Answer an agent only once Kafka has its spans, so that a crash here loses none.
    sending_queue:
      wait_for_result: true

service:
  pipelines:
    traces: {receivers: [otlp], processors: [memory_limiter], exporters: [kafka]}
    logs: {receivers: [otlp], processors: [memory_limiter], exporters: [kafka]}
