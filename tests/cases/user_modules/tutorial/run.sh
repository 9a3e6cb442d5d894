# needs: cargo
# Follows the tutorial: a block after "Replace", "Write" or "Add to" and a file's name goes into it, and `sh` blocks run.
. "$CHECKOUT/tests/cases/user_modules/rust.sh"
sed -n '/^## Tutorial/,/^## Where/p' "$CHECKOUT/docs/writing-modules.md" | awk '
  /^```sh$/ { block = "sh"; next }
  /^```[a-z]/ { block = "file"; print "mkdir -p $(dirname " file "); cat " arrow " " file " <<\\END"; next }
  /^```$/ { if (block == "file") print "END"; block = ""; next }
  block == "sh" { print "quiet " $0; next }
  block { print; next }
  /`:$/ { count = split($0, parts, "`"); file = parts[count - 1]; arrow = /Add to/ ? ">>" : ">" }
' >steps.sh
. ./steps.sh
run cat app.json
play site.yml
quiet ferrible module test json_setting
mentions "2 passed"
(cd library/json_setting && CARGO_NET_OFFLINE=true quiet cargo metadata --format-version 1 --filter-platform "$(rustc --print host-tuple)")
