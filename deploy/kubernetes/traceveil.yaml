level: medium
from: kafka://kafka.kafka.svc:9093/raw
to: kafka://kafka.kafka.svc:9093/sanitized-spans?logs=sanitized-logs
review: kafka://kafka.kafka.svc:9093/review
kafka-user: traceveil
vault: s3://s3.storage.svc:9000/traceveil
vault-key: /run/traceveil/keys/vault.pub
state-key: /run/traceveil/keys/state.key
listen: 0.0.0.0:4318
tls-cert: /run/traceveil/tls/tls.crt
tls-key: /run/traceveil/tls/tls.key
ollama:
  url: http://ollama.traceveil.svc:11434
  trusted_host: ollama.traceveil.svc
  model: qwen3:4b-instruct
  sweep: [] # it needs a GPU to keep up, and what it cannot read in time is withheld
