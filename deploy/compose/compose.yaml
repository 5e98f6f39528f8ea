# One machine: agents → collector → Kafka → Traceveil → sanitized topics, with the
# vault in SeaweedFS and a local model. Run ./setup first.
#
# Only the collector, the console and the worker's listener are published, on loopback.
# Traffic between containers is not encrypted.
name: traceveil

networks:
  edge: {}
  pipeline: {internal: true}
  model: {internal: true}
  download: {}

volumes:
  kafka: {}
  vault: {}
  models: {}
  console: {}

secrets:
  vault.key: {environment: PRIVATE_KEY}

services:
  traceveil:
    build: &build {context: ../.., dockerfile: deploy/Dockerfile}
    command: [run, --config, /etc/traceveil/traceveil.yaml]
    environment: &credentials
      TRACEVEIL_VAULT_KEY: ${VAULT_KEY:?run ./setup}
      TRACEVEIL_STATE_KEY: ${STATE_KEY:?}
      TRACEVEIL_AUTH_TOKEN: ${AUTH_TOKEN:?}
      TRACEVEIL_KAFKA_PASSWORD: ${KAFKA_TRACEVEIL_PASSWORD:?}
      AWS_ACCESS_KEY_ID: traceveil
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}
    volumes: ["./config:/etc/traceveil:ro"]
    tmpfs: ["/data:mode=1777"] # for its copies of the registered skills
    ports: ["127.0.0.1:4321:4318"]
    networks: [edge, pipeline, model]
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    depends_on: &parts
      kafka-setup: {condition: service_completed_successfully}
      model-download: {condition: service_completed_successfully}
      ollama: {condition: service_started}
      s3: {condition: service_started}

  # The one holder of the private key.
  # To sign in: docker compose exec console traceveil console link
  console:
    build: *build
    command: [console, --config, /etc/traceveil/traceveil.yaml, --console, "0.0.0.0:4320", --private-key, /run/secrets/vault.key]
    environment: *credentials
    secrets: [vault.key]
    volumes: ["./config:/etc/traceveil:ro", "console:/data"]
    ports: ["127.0.0.1:4320:4320"]
    networks: [edge, pipeline, model]
    cap_drop: [ALL]
    restart: unless-stopped
    depends_on: *parts

  collector:
    image: otel/opentelemetry-collector-contrib:0.166.0
    environment:
      COLLECTOR_HOST: 0.0.0.0
      KAFKA_BROKER: kafka:9092
      KAFKA_SASL_MECHANISM: PLAIN
      KAFKA_PLAINTEXT: "true"
      KAFKA_COLLECTOR_PASSWORD: ${KAFKA_COLLECTOR_PASSWORD:?}
    volumes: ["../collector.yaml:/etc/otelcol-contrib/config.yaml:ro"]
    ports: ["127.0.0.1:4317:4317", "127.0.0.1:4318:4318"]
    networks: [edge, pipeline]
    restart: unless-stopped
    depends_on:
      kafka-setup: {condition: service_completed_successfully}

  kafka:
    image: &kafka apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: ADMIN
      # The two listeners without a password are on the container's own loopback.
      KAFKA_LISTENERS: CLIENT://:9092,CONTROLLER://127.0.0.1:9093,ADMIN://127.0.0.1:9094
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka:9092,ADMIN://127.0.0.1:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,ADMIN:PLAINTEXT
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        user_collector="${KAFKA_COLLECTOR_PASSWORD:?}"
        user_traceveil="${KAFKA_TRACEVEIL_PASSWORD:?}"
        user_reader="${KAFKA_READER_PASSWORD:?}";
      KAFKA_AUTHORIZER_CLASS_NAME: org.apache.kafka.metadata.authorizer.StandardAuthorizer
      KAFKA_SUPER_USERS: User:ANONYMOUS
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    networks: [pipeline]
    restart: unless-stopped

  kafka-setup:
    image: *kafka
    entrypoint: [bash, -c, "PATH=/opt/kafka/bin:$$PATH bash /kafka-setup --bootstrap-server 127.0.0.1:9094"]
    volumes: ["../kafka-setup:/kafka-setup:ro"]
    network_mode: service:kafka
    depends_on: [kafka]

  # Any S3 store will do. MinIO works too, but no longer publishes images.
  s3:
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port checks credentials, so the others stay on loopback.
    command: [server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -s3, -s3.ip.bind=0.0.0.0, -s3.port.iceberg=0, -master.telemetry=false]
    environment:
      AWS_ACCESS_KEY_ID: traceveil
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}
    volumes: ["vault:/data"]
    networks: [pipeline]
    restart: unless-stopped

  # The model reads raw text, so it has no route out. A container that sees no traces
  # downloads it.
  ollama:
    image: &ollama ollama/ollama:0.24.0
    environment: {OLLAMA_NO_CLOUD: "1"}
    volumes: ["models:/root/.ollama"]
    networks: [model]
    restart: unless-stopped

  model-download:
    image: *ollama
    entrypoint: [sh, -c, "ollama serve & until ollama list; do sleep 1; done; ollama show $$MODEL || ollama pull $$MODEL"]
    environment: {MODEL: "qwen3:4b-instruct"}
    volumes: ["models:/root/.ollama"]
    networks: [download]
