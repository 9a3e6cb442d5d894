# The commands that a case's run.sh can use. tests/README.md describes them.
umask 022
USER=$(id -un)
export USER LOGNAME=$USER

for inventory in inventory inventory.ini inventory.yml; do
  if [[ -e $inventory ]]; then export ANSIBLE_INVENTORY=${ANSIBLE_INVENTORY:+$ANSIBLE_INVENTORY,}$PWD/$inventory; fi
done

# capture FORM COMMAND...: the marks tell the runner which output to reduce to a transcript.
capture() {
  local form=$1 status
  shift
  echo "\$ $*"
  "$@" >"$SCRATCH/last.out" 2>"$SCRATCH/last.err"
  status=$?
  if [[ $form == verbatim ]]; then
    awk 1 "$SCRATCH/last.out"
  else
    printf '\036%s\n%s\n\036' "$form" "$(<"$SCRATCH/last.out")"
  fi
  cat "$SCRATCH/last.err" >&2
  echo "exit $status"
}

run() { capture verbatim "$@"; }

quiet() {
  echo "\$ $*"
  "$@" >"$SCRATCH/last.out" 2>"$SCRATCH/last.err"
  echo "exit $?"
  cat "$SCRATCH/last.out" "$SCRATCH/last.err" >&2
}

play() {
  if [[ " $* " == *" -v "* ]]; then capture results ansible-playbook "$@"; else capture statuses ansible-playbook "$@"; fi
}

results() {
  local masked=$1
  shift
  capture "results $masked" ansible-playbook "$@" -v
}

converge() {
  play "$@" --check --diff
  play "$@" --diff
  play "$@"
}

mentions() {
  local text
  for text; do
    if cat "$SCRATCH/last.out" "$SCRATCH/last.err" | grep -qF -- "$text"; then
      echo "mentions: $text"
    else
      echo "does not mention: $text"
    fi
  done
}

on_host() {
  local number=${1#h}
  shift
  ssh -o BatchMode=yes "root@10.77.1.$((number + 1))" "$@"
}

show_tree() {
  on_host "$1" "cd $2 && LC_ALL=C bash" <<'END'
find . -mindepth 1 -printf '%p %y %m %u:%g %l\n' | sed -E 's/[0-9]+\.[-0-9]+@[0-9:]+~/BACKUP/' | sort
for file in $(find . -type f ! -name '*~' | sort); do echo "== $file"; cat -A "$file" | awk 1; done
END
}
