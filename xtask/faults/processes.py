"""Drills in which tasks and their processes misbehave."""


from drills import drill, expect_file, put, shell
from rig import DIR, GRACE, MB, NEW, QUICK_LIMIT, Rig, eventually, expect


@drill
def waiting_child_killed(rig: Rig) -> None:
    """A task that kills the child that was forked for the next one does not fail that task."""
    kill = 'sleep 0.2; for pid in $(pgrep -P $(ps -o ppid= $PPID)); do [ $pid = $PPID ] || kill -9 $pid; echo; done | wc -l'
    rig.run(shell(kill, register="children", failed_when="children.stdout != '2'"), put("after", NEW)).succeeded()
    expect_file(rig.host, "after", NEW)


@drill
def no_state_leaks(rig: Rig) -> None:
    """One task's environment, folder and umask do not reach the next."""
    state = f'echo "${{LEAK-unset}} $(pwd) $(umask)" >{DIR}/'
    untidy = shell(f"umask 077; {state}during", environment={"LEAK": "set"})
    rig.run({"shell": f"{state}before"}, untidy, {"shell": f"{state}after"}).succeeded()
    expect_file(rig.host, "during", f"set {DIR} 0077\n")
    expect_file(rig.host, "after", rig.host.read("before"))


@drill
def etc_environment(rig: Rig) -> None:
    """A become task sees what an earlier task wrote to /etc/environment."""
    # Debian 12's sudo ignores the file. Ubuntu's reads it, through this line.
    rig.host.sh("echo session required pam_env.so readenv=1 user_readenv=0 >>/etc/pam.d/sudo")
    change = {"lineinfile": {"path": "/etc/environment", "line": "STAGE=live", "create": True}}
    rig.run(change, shell('echo "$STAGE" >seen'), become=True).succeeded()
    expect_file(rig.host, "seen", "live\n")


@drill
def daemon_holds_stdout(rig: Rig) -> None:
    """A command that leaves a daemon holding its stdout returns, and the daemon lives on."""
    play = rig.play(shell("setsid sleep 600 & sleep 0.5"), put("after", NEW))
    rig.start(play).wait(30).succeeded()
    expect_file(rig.host, "after", NEW)
    expect(not eventually(lambda: not rig.host.runs("sleep 600"), 2), "the daemon was killed")


@drill
def huge_stdout(rig: Rig) -> None:
    """100 MB of output is registered whole."""
    flood = shell(f"yes {'x' * 99} | head -c {100 * MB}", register="out")
    rig.start(rig.play(flood, put("size", "{{ out.stdout | length }} bytes"))).wait(120).succeeded()
    expect_file(rig.host, "size", f"{100 * MB - 1} bytes")  # less the last newline


@drill
def timeout_kills(rig: Rig) -> None:
    """A task's timeout fails it, and ends its command on the host."""
    run = rig.start(rig.play(shell("sleep 600; true", timeout=8)))
    run.reach("the command", lambda: rig.host.runs("sleep 600"))
    run.wait(QUICK_LIMIT).failed("timed out|time frame")
    expect(eventually(lambda: not rig.host.runs("sleep 600"), GRACE), "the command still runs")


@drill
def handler_survives_failure(rig: Rig) -> None:
    """A handler notified by a run that then failed is run by the next, fixed run."""
    change = put("config", NEW, notify="reload")
    handlers = [shell("echo ran >>handled", name="reload")]
    rig.run(change, shell("false"), handlers=handlers).failed("failed=1")
    expect_file(rig.host, "config", NEW)
    expect_file(rig.host, "handled", None)
    rig.run(change, shell("true"), handlers=handlers).succeeded()
    expect(rig.host.read("handled"), "the config changed, and its handler never ran")
    rig.run(change, shell("true"), handlers=handlers).succeeded()
    expect_file(rig.host, "handled", "ran\n")


@drill
def module_crashes(rig: Rig) -> None:
    """A module that is killed fails its task, and the next task runs."""
    result = rig.run({"command": "sh -c 'kill -9 $PPID'", "ignore_errors": True}, put("after", NEW))
    result.failed("SIGKILL", codes=(0,))
    expect_file(rig.host, "after", NEW)


@drill
def become_user_changes(rig: Rig) -> None:
    """A become user sees a group that it has just joined, and can then be removed."""
    as_app = {"become_user": "app"}
    rig.run(
        {"user": {"name": "app"}},
        shell("id -Gn >before", **as_app),
        shell("gpasswd -a $(echo ppa | rev) adm"),
        shell("id -Gn >after", **as_app),
        {"user": {"name": "app", "state": "absent"}},
        become=True,
    ).succeeded()
    expect_file(rig.host, "before", "app\n")
    expect_file(rig.host, "after", "app adm\n")


@drill
def sudo_revoked(rig: Rig) -> None:
    """A become task fails once an earlier one has taken the permission away."""
    rig.host.sh("chmod 750 /etc/sudoers.d; echo '#' >/etc/sudoers.d/zz")
    revoke = shell("echo 'deploy ALL=(ALL) PASSWD:ALL' >/etc/sudoers.d/zz")
    rig.run(revoke, put("after", NEW), become=True).failed("missing sudo password")
    expect_file(rig.host, "after", None)


@drill
def async_outlives_run(rig: Rig) -> None:
    """An async job goes on after the run, and then leaves only its record."""
    job = shell("until [ -e release ]; do sleep 0.1; done; touch done", poll=0, **{"async": 60})
    rig.run(job, become=True).succeeded()
    rig.host.path("release").touch()
    expect(eventually(rig.host.path("done").exists, GRACE), "the job was stopped")
    expect(eventually(lambda: not any("ferrible" in name for name in rig.host.files()), GRACE), "litter was left")
