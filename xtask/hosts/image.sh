#!/usr/bin/env bash
# Builds the test hosts' Debian image, its offline apt repository and the SSH key, unless they are cached.
# Prints the folder that holds them. The cache is keyed by this file, so an edit here makes a new image.
set -euo pipefail
CACHE=${FERRIBLE_HOSTS_CACHE:-/var/cache/ferrible-hosts}
TOOLS=(debootstrap debian-archive-keyring systemd-container apt-utils iproute2 openssh-client vde-switch vde-wirefilter
  rsync)
# Python is for ansible-core, which records the transcripts.
INSTALLED=systemd,systemd-sysv,dbus,openssh-server,sudo,python3,python3-apt,iproute2,procps,cron,ca-certificates,acl,unzip
# What a case may install.
OFFLINE=(nginx curl logrotate tree rsync hello sl git subversion gnupg apt-utils debconf-utils python3-debian
  dnf rpm createrepo-c python3-pip python3-venv python3-pexpect busybox-static musl doas locales tzdata iptables kmod
  xz-utils bzip2 zstd zip attr file fish tcsh libnss-extrausers)

digest() { sha256sum | cut -c1-12; }
BOOTSTRAP=$CACHE/bootstrap-$(digest <<<"$INSTALLED")
IMAGE=$CACHE/image-$(digest <"$0")

bootstrap() {
  rm -rf --one-file-system "$BOOTSTRAP.new"
  unshare -m debootstrap --variant=minbase --include="$INSTALLED" bookworm "$BOOTSTRAP.new"
  rm -f "$BOOTSTRAP.new"/var/cache/apt/archives/*.deb
  mv "$BOOTSTRAP.new" "$BOOTSTRAP"
}

offline_repository() {
  local root=$IMAGE/root repo=$IMAGE/repo
  local apt=(apt-get -qq -o Dir="$root" -o Dir::State::status="$root/var/lib/dpkg/status" -o APT::Sandbox::User=root)
  mkdir -p "$repo/partial" "$root/srv/repo"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends -o Dir::Cache::archives="$repo" "${OFFLINE[@]}"
  (cd "$repo" && apt-ftparchive packages . >Packages && apt-ftparchive release . >../Release && mv ../Release .)
  echo 'deb [trusted=yes] file:/srv/repo ./' >"$root/etc/apt/sources.list"
  : >"$root/etc/resolv.conf"
  unshare -m sh -c 'mount --bind "$0" "$1/srv/repo" && chroot "$1" apt-get update -qq' "$repo" "$root"
}

accounts() {
  local root=$IMAGE/root ssh=$IMAGE/ssh user
  mkdir -m 700 "$ssh"
  ssh-keygen -q -t ed25519 -N '' -C test -f "$ssh/id_ed25519"
  echo "10.77.* $(cut -d' ' -f1,2 "$root/etc/ssh/ssh_host_ed25519_key.pub")" >"$ssh/known_hosts"
  for user in deploy locked; do chroot "$root" useradd -m -s /bin/bash "$user"; done
  for user in root deploy locked; do
    chroot "$root" sh -c "install -d -m 700 -o $user ~$user/.ssh && cat >~$user/.ssh/authorized_keys" \
      <"$ssh/id_ed25519.pub"
  done
  echo locked:locked-pw | chroot "$root" chpasswd
  printf 'deploy ALL=(ALL) NOPASSWD:ALL\nlocked ALL=(ALL) ALL\nDefaults !fqdn\n' >"$root/etc/sudoers.d/test"
  chmod 440 "$root/etc/sudoers.d/test"
  # OpenSSH 9's default key exchange costs several times what 10's does, and would swamp timings.
  echo 'KexAlgorithms curve25519-sha256' >"$root/etc/ssh/sshd_config.d/test.conf"
}

build() {
  export DEBIAN_FRONTEND=noninteractive
  dpkg -s "${TOOLS[@]}" &>/dev/null || { apt-get update -qq && apt-get install -y -qq "${TOOLS[@]}"; }
  [[ -d $BOOTSTRAP ]] || bootstrap
  rm -rf --one-file-system "$IMAGE"
  mkdir "$IMAGE"
  cp -a "$BOOTSTRAP" "$IMAGE/root"
  offline_repository
  accounts
  touch "$IMAGE/built"
}

if [[ ! -f $IMAGE/built ]]; then
  mkdir -p "$CACHE"
  exec 9>"$CACHE/lock"
  flock 9
  [[ -f $IMAGE/built ]] || build >&2
fi
echo "$IMAGE"
