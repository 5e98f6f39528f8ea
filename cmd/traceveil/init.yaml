# Traceveil's settings. Each flag is a key here, and a TRACEVEIL_* variable too: keep
# passwords and tokens in variables. Lines that begin "#key" are examples to switch on.

# What is removed. A running service reloads this part when it changes.

# low removes secrets and personal data. medium also withholds prompts, reasoning and
# skills. high also reduces tool calls to an outline.
level: medium

# Skill folders and prompt files whose content must not leak, even in paraphrase.
#protect: [skills]

# Rego to layer on the default policy.
#policy: [policy.rego]

# Where records come from and go. Without "from" they arrive as OTLP on "listen",
# and without "to" they are printed. Beyond loopback, Kafka and S3 are reached by TLS
# unless their URL has ?tls=false.

#from: kafka://127.0.0.1:9092/raw
#to:
#  - kafka://127.0.0.1:9092/sanitized
#  - http://127.0.0.1:6006?level=high

# Flagged records go here as well, with their reasons.
#review: kafka://127.0.0.1:9092/review

# For SASL, with TRACEVEIL_KAFKA_PASSWORD.
#kafka-user: traceveil

# Changed spans link to their page in the console.
#console-url: https://traceveil.example.com

# The listener. Beyond loopback it needs TLS and TRACEVEIL_AUTH_TOKEN.

#listen: 127.0.0.1:4318
#grpc: 127.0.0.1:4317
#tls-cert: tls.crt
#tls-key: tls.key

# The vault, where raw records are sealed. Without "vault" it is a folder in "data".
# S3 takes AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.

data: $DATA

# How long raw records are kept.
#retention: 168h

# For S3, switch on all three. Every worker needs these two keys, and only
# `traceveil console` needs the private key beside them.
#vault: s3://127.0.0.1:9000/traceveil
#vault-key: $PUBLIC_KEY
#state-key: $STATE_KEY
