"""Drills in which the connection fails."""

import json
import os
import re
import signal
from typing import Any

from drills import drill, expect_file, expect_tidy, put, shell
from rig import DIR, GRACE, NEW, QUICK_LIMIT, Rig, eventually, expect, kill


@drill
def link_silent(rig: Rig) -> None:
    """When packets stop mid-task, the host is unreachable within about a minute."""
    run = rig.start(rig.play(shell("touch started; sleep 10")))
    run.reach("the task", rig.host.path("started").exists)
    controller = json.loads(rig.host.ip("-j route show default"))[0]["gateway"]
    rig.host.ip(f"route add blackhole {controller}")
    run.wait(75).failed("unreachable", codes=(4,))


@drill
def session_dies(rig: Rig) -> None:
    """A host whose session dies is unreachable, its command is not repeated, the other finishes."""
    run = rig.start(rig.play(shell("echo ran >>count; sleep 5"), put("after", NEW), hosts="lab"))
    run.reach("the task", rig.host.path("count").exists)
    for pid, command in rig.host.processes().items():
        if re.match(r"sshd(-session)?: deploy", command):
            kill(pid)
    result = run.wait()
    expect_file(rig.host, "count", "ran\n")
    expect_file(rig.host, "after", None)
    expect_file(rig.bystander, "after", NEW)
    result.failed(r"target\s*:.*unreachable=1", codes=(4,))


@drill
def sshd_restarted(rig: Rig) -> None:
    """The play carries on after a handler restarts sshd."""
    main_pid = "systemctl show --property MainPID ssh"
    before = rig.host.sh(main_pid)
    restart = {"name": "restart", "service": {"name": "ssh", "state": "restarted"}}
    tasks = put("config", NEW, notify="restart"), {"meta": "flush_handlers"}, put("after", NEW)
    rig.run(*tasks, handlers=[restart], become=True).succeeded()
    expect(rig.host.sh(main_pid) != before, "sshd was not restarted")
    expect_file(rig.host, "after", NEW)


@drill
def host_key_changed(rig: Rig) -> None:
    """A host with a different key is refused, and nothing runs on it."""
    rig.host.sh(
        "cd /etc/ssh; rm ssh_host_*; ssh-keygen -q -t ed25519 -N '' -f ssh_host_ed25519_key;"
        "systemctl restart ssh"
    )
    result = rig.run(put("ran", NEW))
    expect_file(rig.host, "ran", None)
    result.failed("host key", codes=(4,))


@drill
def ctrl_c_mid_command(rig: Rig) -> None:
    """Ctrl-C stops root's command, even one that ignores SIGTERM, and the recap is printed."""
    before = rig.host.files()
    run = rig.start(rig.play(shell("trap '' TERM; sleep 600; true"), become=True))
    run.reach("the command", lambda: rig.host.runs("sleep 600"))
    os.killpg(run.process.pid, signal.SIGINT)
    run.wait(QUICK_LIMIT).failed("PLAY RECAP", codes=(99,))
    expect(eventually(lambda: not rig.host.runs("sleep 600"), GRACE), "the command still runs")
    expect_tidy(rig.host, before)


@drill
def litter_is_swept(rig: Rig) -> None:
    """What a power cut leaves is removed by the next run."""
    before = rig.host.files()
    run = rig.start(rig.play(shell("sleep 600"), become=True))
    run.reach("the command", lambda: rig.host.runs("sleep 600"))
    doomed = [pid for pid, command in rig.host.processes().items() if re.search("ferrible-core|eval|sleep 600", command)]
    for pid in doomed:
        os.kill(pid, signal.SIGSTOP)
    for pid in doomed:
        kill(pid)
    run.wait(QUICK_LIMIT)
    expect(rig.host.files() > before, "nothing was left, so nothing is shown")
    rig.run(shell("true"), become=True).succeeded()
    expect_tidy(rig.host, before)


@drill
def two_runs_at_once(rig: Rig) -> None:
    """A run that starts and ends in the middle of another does not disturb it."""
    wait = shell("touch started; until [ -e release ]; do sleep 0.1; done")
    first = rig.start(rig.play(wait, put("after", NEW), put("mine", NEW, become=False), become=True))
    first.reach("the task", rig.host.path("started").exists)
    folders = "ls -d ~deploy/.ansible/tmp/* /var/tmp/ferrible*"
    held = rig.host.sh(folders)
    rig.run(put("other", NEW), become=True).succeeded()
    expect(rig.host.sh(folders) == held, "the first run's folders were touched")
    rig.host.path("release").touch()
    first.wait().succeeded()
    expect_file(rig.host, "after", NEW)


def many_names(rig: Rig, count: int) -> tuple[str, ...]:
    """Flags for an inventory that reaches the one host over this many connections."""
    lines = (f"many{n} ansible_host={rig.host.address} ansible_user=deploy ansible_ssh_timeout={30 + n}" for n in range(count))
    return "-i", rig.write("many.ini", "\n".join(lines)), "-f", str(count)


@drill
def connects_ahead(rig: Rig) -> None:
    """With few forks, the hosts that wait their turn are connected to meanwhile, and run nothing."""
    wait = shell("touch {{ inventory_hostname }}; until [ -e release ]; do sleep 0.1; done")
    run = rig.start(rig.play(wait, hosts="many*"), *many_names(rig, 4), "-f", "2")

    def sessions() -> int:
        """A session's children have its command line."""
        return len({line for line in rig.host.processes().values() if "--session" in line and "eval" not in line})

    def calls() -> int:
        return len(list(rig.host.path().glob("many*")))

    run.reach("four sessions and two calls", lambda: sessions() == 4 and calls() >= 2)
    expect(calls() == 2, "more than two hosts ran the task at once")
    rig.host.path("release").touch()
    run.wait().succeeded()


@drill
def max_startups(rig: Rig) -> None:
    """Twenty connections to one sshd all succeed, although it drops any beyond the tenth that is logging in."""
    rig.host.sh("echo MaxStartups 10 >/etc/ssh/sshd_config.d/drill.conf; systemctl restart ssh")
    rig.start(rig.play({"ping": {}}, hosts="many*"), *many_names(rig, 20)).wait(120).succeeded()


@drill
def few_descriptors(rig: Rig) -> None:
    """With too few descriptors for all connections at once, the run takes turns."""
    rig.engine = ["prlimit", "--nofile=64", *rig.engine]
    rig.start(rig.play({"ping": {}}, {"ping": {}}, hosts="many*"), *many_names(rig, 8)).wait(120).succeeded()


@drill
def control_persist(rig: Rig) -> None:
    """A master connection that the user asks for serves the next run, until it is reset."""
    settings: dict[str, Any] = {
        "ansible_ssh_args": "-o ControlMaster=auto -o ControlPersist=60s",
        "ansible_control_path_dir": str(rig.work / "cp"),
    }
    note = shell("echo $SSH_CLIENT >>clients")
    rig.start(rig.play(note), **settings).wait().succeeded()
    rig.start(rig.play(note, {"meta": "reset_connection"}, note), **settings).wait().succeeded()
    first, second, third = (rig.host.read("clients") or "").splitlines()
    expect(first == second != third, f"the connections were {first}, {second} and {third}")


@drill
def waits_for_connection(rig: Rig) -> None:
    """wait_for_connection outlasts an sshd that is down for a while."""
    pause = "systemctl stop ssh; systemd-run --on-active=2 --timer-property=AccuracySec=1ms systemctl start ssh"
    rig.run(shell(pause, become=True), {"wait_for_connection": {"timeout": 40}}, put("after", NEW)).succeeded()
    expect_file(rig.host, "after", NEW)


@drill
def reboots(rig: Rig) -> None:
    """reboot waits for the new boot, and the play goes on."""
    # A test host cannot boot twice, so its `shutdown` takes sshd away and gives the boot a new id.
    boot = "/proc/sys/kernel/random/boot_id"
    again = f"echo new >/run/boot; umount {boot}; mount --bind /run/boot {boot}; sleep 1; systemctl start ssh"
    script = f'#!/bin/sh\necho "$@" >{DIR}/asked\nsystemctl stop ssh\nsystemd-run sh -c "{again}"\npkill sshd\n'
    rig.host.sh("rm /sbin/shutdown; cat >/sbin/shutdown; chmod 755 /sbin/shutdown", script)
    reboot = {"reboot": {"reboot_timeout": 40, "msg": "it's time", "pre_reboot_delay": 61}}
    rig.run(put("first", NEW), reboot, shell(f"cat {boot} >boot"), become=True).succeeded()
    expect_file(rig.host, "asked", "-r 1 it's time\n")
    expect_file(rig.host, "boot", "new\n")
