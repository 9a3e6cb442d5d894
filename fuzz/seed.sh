#!/usr/bin/env bash
# Fills fuzz/corpus with small inputs from the end-to-end cases.
set -euo pipefail
cd "$(dirname "$0")"

# seed TARGET: one input for each line of standard input
seed() { mkdir -p "corpus/$1" && sort -u | split --lines=1 --suffix-length=4 - "corpus/$1/line-"; }
# copy TARGET NAME...: one input for each such file
copy() {
  local target=$1 file
  shift
  mkdir -p "corpus/$target"
  for name; do find ../tests -type f -name "$name" -size -4k; done | while read -r file; do
    cp "$file" "corpus/$target/$(cksum <"$file" | cut -d' ' -f1)"
  done
}

copy yaml '*.yml'
copy playbook '*.yml'
copy inventory 'inventory*' '*.ini' '*.toml'
copy template '*.j2'
copy text '*.cfg'
grep -rhoE '\{\{.*\}\}|\{%.*%\}' ../tests --include='*.yml' | seed template
grep -rhoP '=> \K\{".{1,200}\}$' ../tests --include=expected.txt | tee >(seed filters) | seed json
grep -rhoP "(regexp?|cmd|command|shell): '?\K.*" ../tests --include='*.yml' | seed text
mkdir -p corpus/vault
printf '$ANSIBLE_VAULT;1.2;AES256;id\n30300a30300a3030\n' >corpus/vault/envelope
copy sources '*.py' '*.rs'
printf '%s\n' 'a[?b > `1`].c | sort(@)' 'd.e[][0]' '{x: a[*].b, y: length(d)}' 'sort_by(a, &b)[-1:]' 10.0.0.1/24 ::1/64 u=rwX,g+s | seed sources
key='ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA'
# The first byte chooses the module, as its code's last digit.
printf '%s\n' 'Za=1' '[# BEGIN ANSIBLE MANAGED BLOCK' '\[a]' "]a $key" "^from=\"b\" $key c" '_a soft nofile 2' \
  '`#Ansible: a' 'atmpfs /a tmpfs defaults 0 0' 'ba = 1' 'c[a]' | seed host_files
