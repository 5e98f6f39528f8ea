#!/usr/bin/env bash
# Trains the people model, and writes ../weights.bin.
#
#   classifier/people/train/run.sh DATA WORK [flags of the train command]
#
# DATA holds pii/ and traces/, as docs/people-model.md describes. WORK receives
# about 2 GB of downloads. It needs Debian 12, Go, Python 3.11 and micromamba.
set -euo pipefail

if (($# < 2)); then
	echo "usage: $0 DATA WORK [train flags]" >&2
	exit 2
fi
mkdir -p "$2"/{debs,modules}
data=$(realpath "$1") work=$(realpath "$2") here=$(realpath "$(dirname "$0")")
shift 2

cd "$work/debs"
apt-get download -qq wamerican-large wngerman wordnet-base python3-jieba python3.11-doc python3-django \
	debian-reference-{de,es,fr,it,ja,pt,zh-cn} libreoffice-help-{de,en-us,zh-cn}
for deb in *.deb; do dpkg -x "$deb" "$work/debian"; done

# The documentation of these modules is rich in product names.
for module in github.com/ollama/ollama@v0.40.4 github.com/open-policy-agent/opa@v1.22.4; do
	go mod download "$module"
	(cd "$(go env GOMODCACHE)" && find "$module" -name '*.md*' -type f -exec cp --parents --no-preserve=mode -t "$work/modules" {} +)
done

# The two versions hold different word vectors.
for version in 3.5.0 3.8.0; do
	micromamba create -qy -p "$work/vectors-$version" -c conda-forge --no-deps "spacy-model-en_core_web_lg=$version"
done
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install -q -r "$here/requirements.txt"

cd "$here"
OMP_NUM_THREADS=1 "$work/venv/bin/python" -B -m gather "$data" "$work"
go run . -data "$data" -work "$work" -o ../weights.bin "$@"
