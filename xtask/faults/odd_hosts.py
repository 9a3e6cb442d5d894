"""Drills in which a host is unusual."""


from typing import Any

from drills import drill, expect_file, expect_ordinary_play, expect_tidy, put, shell
from rig import DIR, LOCKED, NEW, PASSWORD, QUICK_LIMIT, Host, Rig, Task, call, expect


@drill
def home_noexec(rig: Rig) -> None:
    """A home mounted noexec does not stop a play."""
    rig.host.sh("mount --bind /home /home; mount -o remount,bind,noexec /home")
    expect_ordinary_play(rig)


@drill
def home_read_only(rig: Rig) -> None:
    """A read-only home does not stop a play."""
    rig.host.sh("mount --bind /home /home; mount -o remount,bind,ro /home")
    expect_ordinary_play(rig)


@drill
def home_missing(rig: Rig) -> None:
    """A missing home does not stop a play."""
    rig.host.sh(
        "install -m 644 ~deploy/.ssh/authorized_keys /etc/ssh/keys; rm -r ~deploy;"
        "echo AuthorizedKeysFile /etc/ssh/keys >/etc/ssh/sshd_config.d/keys.conf;"
        "systemctl restart ssh"
    )
    expect_ordinary_play(rig)


@drill
def shell_banner(rig: Rig) -> None:
    """A login shell that prints on stdout does not stop a play."""
    rig.host.sh("echo 'echo Welcome. Authorised use only.' >~deploy/.bashrc")
    expect_ordinary_play(rig)


@drill
def no_python(rig: Rig) -> None:
    """Built-in modules work on a host without Python."""
    rig.host.sh("rm /usr/bin/python3*")
    expect_ordinary_play(rig)


@drill
def sudo_requiretty(rig: Rig) -> None:
    """become works where sudo insists on a terminal."""
    rig.host.sh("echo Defaults requiretty >/etc/sudoers.d/tty")
    expect_ordinary_play(rig, "root", ansible_become=True)


@drill
def sudo_password(rig: Rig) -> None:
    """become works where sudo asks for a password."""
    expect_ordinary_play(rig, "root", ansible_become=True, **LOCKED)


@drill
def sudo_wrong_password(rig: Rig) -> None:
    """A wrong sudo password fails quickly and says so."""
    play = rig.play(put("ran", NEW), become=True)
    result = rig.start(play, ansible_user="locked", ansible_become_password="mistyped").wait(QUICK_LIMIT)
    expect_file(rig.host, "ran", None)
    result.failed(r"(incorrect|wrong) (\w+ )?password", codes=(2, 4))


@drill
def ssh_password(rig: Rig) -> None:
    """A user with no key logs in with a password."""
    rig.host.sh("rm ~locked/.ssh/authorized_keys")
    expect_ordinary_play(rig, "locked", ansible_user="locked", ansible_password=PASSWORD)


@drill
def become_unprivileged(rig: Rig) -> None:
    """become_user works for a user who cannot read the login user's home."""
    rig.host.sh("useradd -m app; chmod 700 ~deploy")
    expect_ordinary_play(rig, "app", ansible_become=True, ansible_become_user="app")


def install(rig: Rig, package: str) -> None:
    rig.host.sh(f"DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends {package}")


def configure_sshd(host: Host, line: str) -> None:
    host.sh(f"echo '{line}' >/etc/ssh/sshd_config.d/drill.conf; systemctl restart ssh")


def expect_both_users(rig: Rig, **variables: Any) -> None:
    expect_ordinary_play(rig, **variables)
    expect_ordinary_play(rig, "root", ansible_become=True, **variables)


@drill
def busybox_only(rig: Rig) -> None:
    """BusyBox's shell and tools are enough, also under a noexec home."""
    install(rig, "busybox-static")
    tools = "sh head mkdir chmod rm find uname"
    rig.host.sh(
        "useradd app; mount --bind /home /home; mount -o remount,bind,noexec /home; usermod -s /bin/sh deploy;"
        f"rm /usr/bin/python3* /usr/bin/unzip; for tool in {tools}; do ln -sf /bin/busybox /usr/bin/$tool; done"
    )
    expect_both_users(rig)
    rig.host.sh(f"rm -r {DIR}/*")
    expect_ordinary_play(rig, "app", ansible_become=True, ansible_become_user="app")


@drill
def other_libc(rig: Rig) -> None:
    """A system of BusyBox and musl, with no glibc, name services or locales, runs modules and resolves names."""
    install(rig, "busybox-static musl")
    rig.host.sh(
        f"mkdir /jail; cd /jail; mkdir -p bin dev etc lib proc sys tmp home/deploy .{DIR}; chown deploy home/deploy;"
        "cp /bin/busybox bin; cp -L /lib/ld-musl-* lib; chroot . /bin/busybox --install -s /bin;"
        f"for shared in /dev /proc /sys {DIR}; do mount --bind $shared .$shared; done; usermod -s /bin/sh deploy;"
        "cp /etc/passwd /etc/group etc; echo 127.0.0.1 localhost itself >etc/hosts; echo ID=alpine >etc/os-release"
    )
    configure_sshd(rig.host, "Match User deploy\nChrootDirectory /jail")
    expect_ordinary_play(rig)
    facts = "{{ ansible_facts.distribution }} {{ ansible_facts.user_id }} {{ found.stat.gr_name }}"
    rig.run(
        {"setup": {}},
        {"wait_for": {"host": "itself", "port": 22, "timeout": 5}},
        {"stat": {"path": f"{DIR}/config"}, "register": "found"},
        put("facts", facts),
    ).succeeded()
    expect_file(rig.host, "facts", "Alpine deploy deploy")
    rig.run({"file": {"path": f"{DIR}/config", "owner": "absent"}}).failed("failed to look up user absent")


@drill
def no_gzip(rig: Rig) -> None:
    """A host needs no program of its own to unpack the payload."""
    rig.host.sh("rm /usr/bin/gzip /usr/bin/unzip")
    expect_ordinary_play(rig)


@drill
def home_full(rig: Rig) -> None:
    """A home with no room for the payload does not stop a play."""
    rig.host.sh("mkdir ~deploy/.ansible; mount -t tmpfs -o size=64k,uid=deploy tmpfs ~deploy/.ansible")
    expect_ordinary_play(rig)


@drill
def hardened_mid_run(rig: Rig) -> None:
    """Programs still run, as the login user and as others, after a task has made the run's folders noexec."""
    rig.host.sh("for top in /home /var/tmp; do mount --bind $top $top; done")
    before = rig.host.files()
    rig.write("library/mine", "#!/bin/sh\n# WANT_JSON\necho '{}'\n")
    harden = shell("for top in /home /var/tmp; do mount -o remount,bind,noexec $top; done", become=True)
    users: list[Task] = [{}, {"become": True}, {"become": True, "become_user": "locked"}]
    rig.run(harden, *({"mine": {}, **user} for user in users)).succeeded()
    expect_tidy(rig.host, before)


@drill
def nowhere_to_run(rig: Rig) -> None:
    """When no folder allows programs, the error names the setting that helps."""
    rig.host.sh(
        "sed -i /pam_systemd/d /etc/pam.d/common-session;"
        "for top in /home /tmp /var/tmp /dev/shm; do mount --bind $top $top; mount -o remount,bind,noexec $top; done"
    )
    rig.run(shell("true")).failed("remote_tmp.*noexec", codes=(4,))


@drill
def other_login_shells(rig: Rig) -> None:
    """fish and tcsh serve as login shells."""
    install(rig, "fish tcsh")
    for name in ("fish", "tcsh"):
        rig.host.sh(f"usermod -s /usr/bin/{name} deploy; rm -rf {DIR}/*")
        expect_both_users(rig)


@drill
def jump_host(rig: Rig) -> None:
    """A host behind a jump host, which allows one session for each connection, serves two users."""
    configure_sshd(rig.host, "MaxSessions 1")
    expect_both_users(rig, ansible_ssh_common_args=f"-o ProxyJump=deploy@{rig.bystander.address}")


@drill
def directory_user(rig: Rig) -> None:
    """A user whom only a name service knows can be become, and can own a file."""
    install(rig, "libnss-extrausers")
    rig.host.sh(
        "cd /var/lib/extrausers; echo 'far:x:5000:5000::/home/far:/bin/sh' >passwd; echo far:x:5000: >group;"
        "echo 'far:*:19000::::::' >shadow; sed -i -E '/^(passwd|group|shadow):/s/$/ extrausers/' /etc/nsswitch.conf"
    )
    expect_ordinary_play(rig, "far", ansible_become=True, ansible_become_user="far")
    rig.run({"file": {"path": f"{DIR}/given", "state": "touch", "owner": "far"}}, become=True).succeeded()
    expect(rig.host.path("given").stat().st_uid == 5000, "the file is not the user's")


@drill
def requiretty_password(rig: Rig) -> None:
    """become works where sudo insists on a terminal and on a password, also for raw."""
    rig.host.sh("echo Defaults requiretty >/etc/sudoers.d/tty")
    expect_ordinary_play(rig, "root", ansible_become=True, **LOCKED)
    rig.start(rig.play({"raw": f"id -un >{DIR}/raw"}, become=True), **LOCKED).wait().succeeded()
    expect_file(rig.host, "raw", "root\n")


@drill
def sudo_logs_io(rig: Rig) -> None:
    """become works where sudo relays and records all input and output."""
    rig.host.sh("echo Defaults log_input,log_output >/etc/sudoers.d/log")
    expect_ordinary_play(rig, "root", ansible_become=True, **LOCKED)


@drill
def su_and_doas(rig: Rig) -> None:
    """su and doas work with a password, and say so when it is wrong."""
    install(rig, "doas")
    rig.host.sh(f"echo permit locked >/etc/doas.conf; echo root:{PASSWORD} | chpasswd")
    for method in ("su", "doas"):
        settings: dict[str, Any] = {**LOCKED, "ansible_become": True, "ansible_become_method": method}
        rig.host.sh(f"rm -rf {DIR}/*")
        expect_ordinary_play(rig, "root", **settings)
        run = rig.start(rig.play(shell("true")), **{**settings, "ansible_become_password": "mistyped"})
        run.wait(QUICK_LIMIT).failed(f"incorrect {method} password")


@drill
def key_in_a_variable(rig: Rig) -> None:
    """A private key with a passphrase logs in straight from a variable."""
    key = rig.work / "key"
    call("ssh-keygen", "-q", "-t", "ed25519", "-N", "open sesame", "-f", str(key))
    rig.host.sh("cat >~deploy/.ssh/authorized_keys", key.with_suffix(".pub").read_text())
    expect_ordinary_play(rig, ansible_private_key=key.read_text(), ansible_private_key_passphrase="open sesame")


@drill
def payload_kept(rig: Rig) -> None:
    """With keep_payload, a second run uploads no binary."""
    expect_both_users(rig, ferrible_keep_payload=True)
    before = rig.host.bytes_received()
    expect_ordinary_play(rig, "root", ansible_become=True, ferrible_keep_payload=True)
    received = rig.host.bytes_received() - before
    expect(received < 100_000, f"the host received {received} bytes")
