#!/usr/bin/env bash
# Throw-away Debian hosts, reached over real SSH, on a network with no route out. Needs root.
#
#   cargo xtask hosts [--set NAME] COMMAND
#
#   build            make the image ahead of time (`up` does so when it must)
#   up N [light]     start fresh hosts h1..hN: with systemd, or with `light` only sshd
#   exec CMD...      run CMD as the controller
#   far CMD...       the same, across a link with a 30 ms round trip
#   disconnect       end what the controller left running, such as SSH masters
#   folder           print the set's folder: hosts.ini, and each host's files under hN/root
#   down             stop and erase the hosts
#
# Sets share nothing but the read-only image, so several can be up at once. Inside `exec` and `far`,
# $ANSIBLE_INVENTORY names the hosts (group `lab`; user `deploy`, passwordless sudo), and ~/.ssh holds
# their key. User `locked` has the same key, and the password `locked-pw` for both SSH and sudo.
set -euo pipefail
SELF=$(readlink -f "$0")
SET=default
if [[ ${1:-} == --set ]]; then SET=${2:-} && shift 2; fi
[[ $SET =~ ^[A-Za-z0-9_-]+$ ]] || { echo "hosts: a set's name holds only letters, digits, - and _" >&2; exit 2; }
RUN=/var/tmp/ferrible-hosts/$SET
SPACE=ferrible.$SET. # the prefix of the set's network namespaces
CGROUP=ferrible-hosts/$SET

address() { echo "10.77.$(($1 / 250 + 1)).$(($1 % 250 + 1))"; }
build() { "$(dirname "$SELF")/image.sh"; }
cgroup_trees() { awk '$3 == "cgroup2" || $4 ~ /name=systemd/ { print $2 }' /proc/mounts; }
switch() { ip -n "${SPACE}switch" "$@"; }
folder() { echo "$RUN"; }

# join NAME ADDRESS BRIDGE: a new network namespace, plugged into a bridge of the switch.
join() {
  ip netns add "$SPACE$1"
  switch link add "to-$1" type veth peer name eth0 netns "$SPACE$1"
  switch link set "to-$1" master "$3" up
  ip -n "$SPACE$1" -batch - <<<"link set lo up
    addr add $2/16 dev eth0
    link set eth0 up"
}

network() {
  ip netns add "${SPACE}switch"
  ip netns exec "${SPACE}switch" sysctl -qw net.ipv6.conf.default.disable_ipv6=1
  switch link add lan up type bridge
  join exec 10.77.0.1 lan
}

# The delay is made in user space, since not every kernel has netem.
slow_link() {
  local side
  switch link add wan up type bridge
  for side in lan wan; do
    switch tuntap add "tap-$side" mode tap
    switch link set "tap-$side" master "$side" up
  done
  join far 10.77.0.2 wan
  ip netns exec "${SPACE}switch" vde_switch --daemon --hub --tap tap-wan --sock "$RUN/wire" </dev/null &>"$RUN/hub.log"
  ip netns exec "${SPACE}switch" setsid -f sh -c \
    "sleep infinity | wirefilter -v $RUN/wire:tap://tap-lan -d 15" </dev/null &>"$RUN/wire.log"
  sleep 0.5
}

start_host() {
  local name=$1 ip=$2 kind=$3 dir=$RUN/$1
  mkdir -p "$dir"/{upper,work,root}
  mount -t overlay overlay -o "volatile,lowerdir=$IMAGE/root,upperdir=$dir/upper,workdir=$dir/work" "$dir/root"
  echo "$name" >"$dir/root/etc/hostname"
  printf '127.0.0.1 localhost\n%s %s\n' "$ip" "$name" >"$dir/root/etc/hosts"
  systemd-id128 new >"$dir/root/etc/machine-id"
  join "$name" "$ip" lan
  ip -n "$SPACE$name" route add default via 10.77.0.1 # so that facts have a default address; it forwards nothing
  local init=(--boot)
  [[ $kind == light ]] && init=(--as-pid2 sh -c 'mkdir -p /run/sshd && exec /usr/sbin/sshd -D')
  (
    for tree in $(cgroup_trees); do
      mkdir -p "$tree/$CGROUP/$name" && echo $BASHPID >"$tree/$CGROUP/$name/cgroup.procs"
    done
    # nspawn keeps state under the machine's name, which the sets have in common: give each its own.
    mkdir -p /run/systemd/nspawn
    exec setsid unshare -m sh -c 'mount -t tmpfs tmpfs /run/systemd/nspawn && exec "$@"' - \
      systemd-nspawn -q -D "$dir/root" -M "$name" --register=no --keep-unit --console=passive \
      --resolv-conf=off --timezone=off --link-journal=no --bind-ro="$IMAGE/repo:/srv/repo" \
      --network-namespace-path="/run/netns/$SPACE$name" --capability=CAP_NET_ADMIN "${init[@]}"
  ) </dev/null &>"$dir/log" &
}

await_host() {
  local space=$SPACE$1
  timeout 120 sh -c "until ip netns exec $space ss -Hltn sport = 22 | grep -q . &&
    [ ! -e /proc/\$(ip netns pids $space | head -1)/root/run/nologin ]; do sleep 0.1; done" ||
    { echo "hosts: $1 did not start: see $RUN/$1/log" >&2; exit 1; }
}

# A set named PID-N belongs to that process. One that was interrupted leaves its hosts running.
sweep() {
  local set
  for set in "${RUN%/*}"/*; do
    if [[ ${set##*/} =~ ^([0-9]+)-[0-9]+$ && ! -d /proc/${BASH_REMATCH[1]} ]]; then
      "$SELF" --set "${set##*/}" down || true
    fi
  done
}

up() {
  local count=${1:-1} kind=${2:-full} n
  IMAGE=$(build)
  sweep
  down
  mkdir -p "$RUN/home"
  chmod 700 "$RUN"
  cp -a "$IMAGE/ssh" "$RUN/ssh"
  ln -s "$IMAGE/root" "$RUN/image"
  network
  echo '[lab]' >"$RUN/hosts.ini"
  for n in $(seq "$count"); do
    start_host "h$n" "$(address "$n")" "$kind"
    echo "h$n ansible_host=$(address "$n")" >>"$RUN/hosts.ini"
  done
  printf '\n[lab:vars]\nansible_user=deploy\nansible_python_interpreter=/usr/bin/python3\n' >>"$RUN/hosts.ini"
  for n in $(seq "$count"); do await_host "h$n"; done
}

spaces() { ip netns list 2>/dev/null | awk -v prefix="$SPACE" 'index($1, prefix) == 1 { print $1 }'; }
signal_space() { ip netns pids "$2" 2>/dev/null | xargs -r kill "-$1" 2>/dev/null || true; }

disconnect() {
  signal_space TERM "${SPACE}exec"
  signal_space TERM "${SPACE}far"
}

down() {
  [[ -d $RUN ]] || return 0
  local space root tree
  for space in $(spaces); do signal_space KILL "$space"; done
  for tree in $(cgroup_trees); do
    for _ in $(seq 100); do
      [[ -d $tree/$CGROUP ]] || break
      find "$tree/$CGROUP" -name cgroup.procs -exec cat {} + 2>/dev/null | xargs -r kill -9 2>/dev/null || true
      find "$tree/$CGROUP" -depth -type d -delete 2>/dev/null || sleep 0.05
    done
  done
  for space in $(spaces); do ip netns del "$space"; done
  for root in "$RUN"/*/root; do if mountpoint -q "$root"; then umount -l "$root"; fi; done
  rm -rf --one-file-system "$RUN"
}

# `ip netns exec` gives the command its own mounts, so the real ~/.ssh is only hidden from it. Every set uses the
# same addresses, so each needs its own folder of SSH control sockets.
controller() {
  local side=$1 ssh_folder=~root/.ssh
  shift
  [[ -f $RUN/hosts.ini ]] || { echo "hosts: the set '$SET' is not up" >&2; exit 1; }
  [[ $side == exec || -e /run/netns/${SPACE}far ]] || slow_link
  [[ -d $ssh_folder ]] || mkdir -m 700 "$ssh_folder"
  export ANSIBLE_INVENTORY=$RUN/hosts.ini ANSIBLE_SSH_CONTROL_PATH_DIR=$RUN/home/cp
  exec ip netns exec "$SPACE$side" sh -c 'mount --bind "$0" "$1" && shift && exec "$@"' "$RUN/ssh" "$ssh_folder" "$@"
}

case ${1:-} in
  folder) folder ;;
  build | up | down | disconnect | exec | far)
    [[ $EUID == 0 ]] || { echo "hosts: test hosts need root" >&2; exit 1; }
    if [[ $1 == exec || $1 == far ]]; then controller "$@"; else "$@"; fi
    ;;
  *) sed -n '2,16s/^# \?//p' "$SELF" >&2; exit 2 ;;
esac
