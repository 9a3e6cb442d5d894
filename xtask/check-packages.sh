#!/usr/bin/env bash
# check-packages.sh FERRIBLE: packs it, and runs the README's example outside the checkout from the archive and the wheel.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
${XTASK:-cargo xtask} dist --bin "$1" --output "$scratch"

cd "$scratch"
sha256sum --check --quiet ./*.sha256
tar -xzf ./*.tar.gz
python3 -m venv wheel
wheel/bin/pip install --quiet --no-index --disable-pip-version-check ./*.whl
for ferrible in ferrible-*/ferrible wheel/bin/ferrible; do
  rm -rf hello && mkdir hello && cp -r "$checkout"/examples/hello/{site.yml,templates} hello
  HOME=$scratch "$ferrible" playbook hello/site.yml | grep 'changed=[1-9].*failed=0'
done
