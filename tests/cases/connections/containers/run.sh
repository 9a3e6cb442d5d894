# Each stands for the real program: it notes its own arguments, and runs the command that follows them.
mkdir bin
for name in docker podman; do
  cat >"bin/$name" <<'SCRIPT'
#!/bin/sh
ENTERED=${0##*/}
while [ "$1" != /bin/sh ]; do ENTERED="$ENTERED $1" && shift; done
export ENTERED
exec "$@"
SCRIPT
  chmod +x "bin/$name"
done
PATH=$PWD/bin:$PATH play playbook.yml
