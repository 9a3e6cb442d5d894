"""Drills of the ssh2 connection, which a build has only with the cargo feature of that name."""

import filecmp
from typing import Any

from drills import drill, expect_file, expect_ordinary_play, expect_tidy, put, shell
from rig import DIR, MB, NEW, PASSWORD, Rig, call, expect

SSH2: dict[str, Any] = {"ansible_connection": "ssh2"}


def give_home(rig: Rig) -> None:
    """Unlike OpenSSH, this connection looks under $HOME."""
    rig.work.joinpath(".ssh").symlink_to(call("sh", "-c", "echo ~root/.ssh").strip())


@drill
def ssh2_works(rig: Rig) -> None:
    """ssh2 logs in with a key or a password, becomes root, runs raw, and carries a large file both ways."""
    give_home(rig)
    before = rig.host.files()
    source, back = rig.noise(20 * MB), rig.work / "back"
    there = {"copy": {"src": str(source), "dest": f"{DIR}/large"}}
    fetch = {"fetch": {"src": f"{DIR}/large", "dest": str(back), "flat": True}}
    raw = {"raw": f"rm {DIR}/large; id -un; exit 3", "register": "out", "failed_when": "out.rc != 3"}
    check = {"assert": {"that": "out.stdout_lines == ['root']"}}
    rig.start(rig.play(there, fetch, raw, check, become=True), **SSH2).wait().succeeded()
    expect(filecmp.cmp(source, back, shallow=False), "the file came back different")
    expect_tidy(rig.host, before)
    rig.host.sh("rm ~locked/.ssh/authorized_keys")
    expect_ordinary_play(rig, "locked", ansible_user="locked", ansible_password=PASSWORD, **SSH2)


@drill
def ssh2_refuses(rig: Rig) -> None:
    """ssh2 refuses an unknown or changed host key and a setting that it cannot honour, and reports a lost host."""
    play = rig.play(put("ran", NEW))
    rig.start(play, **SSH2).wait().failed("not in known_hosts", codes=(4,))
    give_home(rig)
    rig.start(play, ansible_ssh_common_args="-J gate", **SSH2).wait().failed("ssh_common_args")
    rig.start(rig.play(shell("pkill -9 -u deploy sshd; sleep 30")), **SSH2).wait(20).failed("unreachable", codes=(4,))
    rig.host.sh("cd /etc/ssh; rm ssh_host_*; ssh-keygen -A; systemctl restart ssh")
    rig.start(rig.play(put("ran", NEW)), **SSH2).wait().failed("not the one in known_hosts", codes=(4,))
    expect_file(rig.host, "ran", None)
