version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [mosquitto] # the MQTT broker
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
