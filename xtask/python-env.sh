#!/usr/bin/env bash
# python-env.sh RELEASE: prints the path of a Python that has that release of ansible-core, and makes it if need be.
# Every user can read it, since local cases run as nobody.
set -euo pipefail
umask 022
CACHE=/var/tmp/ferrible-python-$UID
ENVIRONMENT=$CACHE/core-$1
install -d -m 755 "$CACHE"
[[ -O $CACHE && ! -L $CACHE ]] || { echo "$CACHE belongs to someone else" >&2; exit 1; }

if [[ ! -f $ENVIRONMENT/built ]]; then
  python=/usr/bin/python3
  if ! $python -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
    python=$CACHE/base/bin/python3
    [[ -x $python ]] || micromamba create --yes --quiet --always-copy --prefix "$CACHE/base" --channel conda-forge python=3.13 ||
      { echo "ansible-core needs Python 3.12 or later as /usr/bin/python3, or micromamba to install one" && exit 1; }
  fi
  $python -m venv --clear "$ENVIRONMENT"
  "$ENVIRONMENT/bin/pip" install --quiet --disable-pip-version-check "ansible-core==$1.*" ansible-runner==2.4.3 molecule==26.11.0
  touch "$ENVIRONMENT/built"
fi >&2
echo "$ENVIRONMENT/bin/python3"
