# Keys and passwords come from the environment. Edits to the level, rules, policies
# and protected skills in this folder take effect without a restart.
level: medium
from: kafka://kafka:9092/raw?tls=false&sasl=plain
to: kafka://kafka:9092/sanitized-spans?tls=false&sasl=plain&logs=sanitized-logs
review: kafka://kafka:9092/review?tls=false&sasl=plain
kafka-user: traceveil
vault: s3://s3:8333/traceveil?tls=false
console-url: http://127.0.0.1:4320
listen: 0.0.0.0:4318
insecure: true # no TLS; the token is still required
ollama:
  url: http://ollama:11434
  trusted_host: ollama
  model: qwen3:4b-instruct
  sweep: [] # it needs a GPU to keep up, and what it cannot read in time is withheld
