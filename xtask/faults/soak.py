"""Many hosts, with links cut and sshd killed at seeded moments. After one clean run, each must be as an undisturbed one."""

import random
import re
import time
from pathlib import Path

from drills import put, shell
from rig import CRASH, DIR, HOSTS, MB, Failed, Host, Rig, Task, call, eventually, expect, kill

STEPS = 12
STATE = (
    f"cd {DIR}; find . -mindepth 1 ! -name 'ran.*' -printf '%p %y %m %u\\n' | sort;"
    "find . -type f ! -name 'ran.*' -exec sha256sum {} + | sort; id -Gn app; id -Gn deploy;"
    "find /home /root /tmp /var/tmp /dev/shm -name '*ferrible*' -o -name '.ansible_tmp*'"
)


def tasks(large: Path) -> list[Task]:
    steps: list[Task] = [{"group": {"name": "apps"}}, {"user": {"name": "app", "groups": "apps"}}]
    for step in range(STEPS):
        steps += [
            put(f"config{step}", f"{step}\n" * 5000),
            {"lineinfile": {"path": f"{DIR}/lines", "line": f"line {step}", "create": True}},
            shell(f"echo {step} >>ran.{{{{ run }}}}; sleep 0.1"),
        ]
        if step % 4 == 1:
            steps += [
                {"copy": {"src": str(large), "dest": f"{DIR}/large{step}"}},
                put(f"own{step}", "app\n", become_user="app"),
            ]
    return steps


def steps_run(host: Host, run: str) -> list[str]:
    return (host.read(f"ran.{run}") or "").split()


def harm(host: Host, way: str) -> None:
    if way == "cut":
        host.ip("link set eth0 down")
        return
    # The listener lives on, as it does when a host runs out of memory or an operator ends a session.
    pattern = r"sshd(-session)?: deploy" if way == "sshd" else r".*/ferrible-core --session"
    for pid, command in host.processes().items():
        if re.match(pattern, command):
            kill(pid)


def mend(host: Host) -> None:
    host.ip("link set eth0 up")
    host.ip("route replace default via 10.77.0.1")
    # In place of the minutes after which a session gives up on a silent controller.
    harm(host, "sshd")


def disturb_and_converge(rig: Rig, hosts: list[Host], chance: random.Random) -> str:
    calm, *others = hosts
    inventory = call(*HOSTS, "folder").strip() + "/hosts.ini"
    play = rig.play(*tasks(rig.noise(2 * MB)), hosts="h*", become=True, strategy="free")
    flags = ("-i", inventory, "-f", str(len(hosts)))
    ways = ("cut", "sshd", "session")
    plan = {host: (chance.randrange(STEPS - 1), chance.choice(ways)) for host in others if chance.random() < 0.7}
    harmed = len(plan)

    run = rig.start(play, *flags, run="first")
    while plan and run.active():
        for host in [host for host, (step, _) in plan.items() if len(steps_run(host, "first")) >= step]:
            time.sleep(chance.random() / 20)
            harm(host, plan.pop(host)[1])
        time.sleep(0.02)
    first = run.wait(600)
    expect(first.code in (0, 2, 4) and not CRASH.search(first.output), f"the disturbed run: {first}")
    expect(len(steps_run(calm, "first")) == STEPS, "the undisturbed host did not finish")
    for host in others:
        ran = steps_run(host, "first")
        expect(len(ran) == len(set(ran)), f"{host.name} ran a command twice: {ran}")
        mend(host)

    rig.start(play, *flags, run="second").wait(600).succeeded()
    wanted = calm.sh(STATE)
    expect("ferrible" not in wanted, f"litter on the undisturbed host: {wanted}")
    for host in others:
        if not eventually(lambda host=host: host.sh(STATE) == wanted, 10, every=1):  # type: ignore[misc]
            difference = set(host.sh(STATE).splitlines()) ^ set(wanted.splitlines())
            raise Failed(f"{host.name} differs in {sorted(difference)}")
    return f"{harmed} of {len(hosts)} hosts were harmed, and all ended alike"


def soak(engine: list[str], seed: int, count: int, work: Path) -> bool:
    call(*HOSTS, "up", str(count), "light", limit=900)
    hosts = [Host(f"h{n + 1}") for n in range(count)]
    work.mkdir(mode=0o700, parents=True)
    rig = Rig(engine, work, hosts[0], hosts[0])
    try:
        passed, detail = True, disturb_and_converge(rig, hosts, random.Random(seed))
    except Failed as error:
        passed, detail = False, str(error)
    finally:
        rig.close()
    print(f"{'pass' if passed else 'FAIL'} soak {seed}: {detail:.600}", flush=True)
    return passed
