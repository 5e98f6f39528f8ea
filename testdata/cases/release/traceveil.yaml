# The configuration that this project's own release gate tests. The cases beside it
# are model-written and model-labelled, and every value in them is invented.
protect: [../../skills/freight-spot-quotes]
sample: [../../demo/session.jsonl]

rules:
  - id: waybill
    pattern: '\bWB-\d{5}-[A-Z]{2}\b'
  - id: project
    words: [copper finch]
allow:
  - desk@haulage.example
gateway:
  sensitive_terms: [bonus]
  checks: {injection: block}

require-category:
  - audit-evidence
  - gateway-abstention
  - gateway-access
  - gateway-injection
  - gateway-privacy
  - gateway-sources
  - own-rules
  - personal-data
  - prompts-and-reasoning
  - secrets
  - skills
# A shared CI machine can stall. The benchmarks watch speed.
max-latency: 5s
