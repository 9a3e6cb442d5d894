"""Drills in which writing a file goes wrong."""

import filecmp
import os
import signal
import time
from collections.abc import Callable

from drills import drill, expect_file, expect_tidy, put, shell
from rig import DIR, GRACE, MB, NEW, OLD, Rig, expect, kill


def interrupt_copy(rig: Rig, interrupt: Callable[[int], None]) -> None:
    source, destination = rig.noise(60 * MB), rig.host.path("large")
    rig.host.sh(f"cd {DIR}; echo old >large; chown deploy: large")
    before = rig.host.files()
    run = rig.start(rig.play({"copy": {"src": str(source), "dest": f"{DIR}/large"}}))
    run.reach("the middle of the copy", lambda: rig.host.bytes_received() > 25 * MB)
    interrupt(run.process.pid)
    expect(run.wait(GRACE).code != 0, "an interrupted run exited 0")
    time.sleep(3)  # a wrong engine may yet move half a file into place
    expect(destination.exists(), "the destination is gone")
    whole = rig.host.read("large") == OLD or filecmp.cmp(source, destination, shallow=False)
    expect(whole, "the destination is neither old nor new")
    expect_tidy(rig.host, before)


@drill
def ctrl_c_mid_copy(rig: Rig) -> None:
    """Ctrl-C during a large copy leaves the destination whole, and no litter."""
    interrupt_copy(rig, lambda pid: os.killpg(pid, signal.SIGINT))


@drill
def killed_mid_copy(rig: Rig) -> None:
    """kill -9 of the controller during a large copy leaves the destination whole, and no litter."""
    interrupt_copy(rig, kill)


@drill
def large_copy(rig: Rig) -> None:
    """A 120 MB file arrives whole."""
    source = rig.noise(120 * MB)
    rig.run({"copy": {"src": str(source), "dest": f"{DIR}/large"}}).succeeded()
    expect(filecmp.cmp(source, rig.host.path("large"), shallow=False), "the copy differs")


@drill
def leaves_nothing(rig: Rig) -> None:
    """A normal run, with and without become, leaves only what the playbook made."""
    before = rig.host.files()
    rig.run(put("mine", NEW), put("roots", NEW, become=True), shell("true")).succeeded()
    expect_tidy(rig.host, before | {f"{DIR}/mine", f"{DIR}/roots"})


@drill
def disk_full(rig: Rig) -> None:
    """A copy to a full disk says so, and leaves the old file intact and alone."""
    disk = f"{DIR}/disk"
    rig.host.sh(f"mkdir {disk}; mount -t tmpfs -o size=1m tmpfs {disk}; echo old >{disk}/config")
    result = rig.run({"copy": {"src": str(rig.noise(2 * MB)), "dest": f"{disk}/config"}}, become=True)
    expect(rig.host.sh(f"head -c 100 {disk}/config") == OLD, "the old file is damaged")
    result.failed("no space left")
    left = rig.host.sh(f"ls -A {disk}").split()
    expect(left == ["config"], f"the full disk now holds {left}")


@drill
def validate_fails(rig: Rig) -> None:
    """A file that fails validation is not installed, and notifies no handler."""
    rig.host.path("config").write_text(OLD)
    copy = {"dest": f"{DIR}/config", "content": NEW, "validate": "grep -q valid %s"}
    handlers = [put("handled", NEW, name="reload")]
    play = rig.play({"copy": copy, "notify": "reload"}, handlers=handlers, become=True)
    result = rig.start(play, "--force-handlers").wait()
    expect_file(rig.host, "config", OLD)
    expect_file(rig.host, "handled", None)
    result.failed("failed to validate")
