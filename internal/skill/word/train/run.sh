#!/bin/sh
# Rebuilds lexicon.bin and vectors.bin. It needs Go, npm, and Python with the
# packages in requirements.txt, and takes about a minute.
set -eu
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
words=$(mktemp)
trap 'rm "$words"' EXIT
"$python" train/vectors.py >"$words"
go run ./train "$words" \
	"$(go env GOROOT)/src" \
	"$("$python" -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
	"$(npm root -g)/npm" \
	"$(go list -m -f '{{.Dir}}' github.com/open-policy-agent/opa)" \
	"$(go list -m -f '{{.Dir}}' github.com/ollama/ollama)"
