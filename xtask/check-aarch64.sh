#!/usr/bin/env bash
# Runs a whole session on an emulated aarch64 host: the unpacker, both module binaries and a user's Rust module.
#
#   xtask/check-aarch64.sh FERRIBLE      a build with modules for aarch64, such as `cargo xtask dist` makes
#
# Needs root on Debian with Linux 6.7, qemu-user-static, and Rust's target and a C compiler for aarch64. The host is a
# root of Debian's arm64 BusyBox, which a stand-in for ssh enters. qemu is registered only inside a namespace.
set -euo pipefail
ferrible=$(realpath "${1:?usage: $0 FERRIBLE}")
checkout=$(realpath "$(dirname "$0")/..")

if [[ ${2:-} != --inside ]]; then
  scratch=$(mktemp -d)
  trap 'rm -rf --one-file-system "$scratch"' EXIT
  cd "$scratch"
  mkdir -p apt/lists/partial root/{bin,dev,etc,proc,root,sys,tmp}
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o Dir::State="$scratch/apt" -o Dir::Cache="$scratch/apt" -o Dir::State::status=/dev/null)
  "${apt[@]}" update
  "${apt[@]}" download busybox-static
  dpkg-deb -x busybox-static_*.deb package
  find package -path '*/bin/busybox' -exec cp {} root/bin \;
  unshare --user --map-root-user --mount "$checkout/xtask/check-aarch64.sh" "$ferrible" --inside
  exit
fi

mkdir binfmt library
mount -t binfmt_misc none binfmt
cat /usr/lib/binfmt.d/qemu-aarch64.conf >binfmt/register
for shared in dev proc sys; do mount --rbind "/$shared" "root/$shared"; done
chroot root /bin/busybox --install -s /bin
echo root:x:0:0::/root:/bin/sh >root/etc/passwd
echo root:x:0: >root/etc/group
cat >ssh <<EOF
#!/bin/bash
exec chroot "$PWD/root" /bin/env -i HOME=/root PATH=/bin /bin/sh -c "\${!#}"
EOF
chmod +x ssh

cp "$checkout/examples/fs_usage/library/fs_usage.rs" library/
echo packed >note && tar -czf note.tar.gz note
cat >site.yml <<'EOF'
- hosts: all
  tasks:
    - lineinfile: {path: /tmp/settings, regexp: ^size, line: size = 1, create: true}
    - unarchive: {src: note.tar.gz, dest: /tmp}
    - command: cat /tmp/settings /tmp/note
      register: both
    - fs_usage: {path: /, threshold: 101}
    - assert:
        that:
          - ansible_facts.architecture == 'aarch64'
          - both.stdout_lines == ['size = 1', 'packed']
          - ansible_facts.fs_usage.total > 0
EOF
FERRIBLE_RUST_CACHE=$PWD/cache "$ferrible" playbook -i arm, -e "ansible_ssh_executable=$PWD/ssh" site.yml
[[ -z $(ls -A root/root/.ansible/tmp) ]] || { echo "the session left files behind" >&2 && exit 1; }
