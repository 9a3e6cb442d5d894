"""A host, and a controller folder from which to run the engine against it."""

import contextlib
import json
import os
import re
import secrets
import shlex
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


Task = dict[str, Any]

SET = f"faults-{os.getpid()}"
HOSTS = (str(Path(__file__).resolve().parent.parent / "hosts" / "hosts.sh"), "--set", SET)
MB = 1_000_000
DIR = "/srv/drill"  # on each host, writable by all
OLD, NEW = "old\n", "new\n"
PASSWORD = "locked-pw"
LOCKED: dict[str, Any] = {"ansible_user": "locked", "ansible_become_password": PASSWORD}
RUN_LIMIT = 60  # seconds for an ordinary run
QUICK_LIMIT = 20  # seconds for an error that should be immediate
GRACE = 10  # seconds for a host to tidy up
MEMORY_LIMIT = 2 << 30
CRASH = re.compile(
    r"Traceback \(most|panicked at|overflowed its stack|Unexpected Exception|probably a bug"
    r"|MemoryError|memory allocation of|dead state"
)


class Failed(Exception):
    """The engine did not do what a user expects."""


class Broken(Exception):
    """The drill could not set its scene, so it says nothing about the engine."""


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise Failed(complaint)


def eventually(condition: Callable[[], object], seconds: float, every: float = 0.2) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(every)
    return True


def call(*command: str, stdin: str = "", limit: float = 60) -> str:
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, errors="replace", timeout=limit, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise Broken(str(error)) from error
    if done.returncode:
        raise Broken(f"{shlex.join(command)}: exit {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def proc(pid: int, name: str) -> str:
    """A file under /proc/PID, or nothing once the process has gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace").replace("\0", " ")
    except OSError:
        return ""


def kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


class Host:
    """A test host, seen from outside the engine."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.namespace = f"ferrible.{SET}.{name}"
        self.root = Path(call(*HOSTS, "folder").strip()) / name / "root"
        self.address: str = json.loads(self.ip("-j -4 addr show eth0"))[0]["addr_info"][0]["local"]
        self.path().mkdir()
        self.path().chmod(0o777)

    def ip(self, arguments: str) -> str:
        return call("ip", "-n", self.namespace, *arguments.split())

    def sh(self, script: str, stdin: str = "") -> str:
        """Run a script as root. Unlike `root`, this sees the host's own mounts."""
        ssh = ("ssh", "-oBatchMode=yes", f"root@{self.address}")
        return call(*HOSTS, "exec", *ssh, f"set -e; {script}", stdin=stdin)

    def path(self, name: str = "") -> Path:
        return self.root / DIR.lstrip("/") / name

    def read(self, name: str) -> str | None:
        path = self.path(name)
        return path.read_text(errors="replace") if path.exists() else None

    def processes(self) -> dict[int, str]:
        pids = map(int, call("ip", "netns", "pids", self.namespace).split())
        return {pid: proc(pid, "cmdline").strip() for pid in pids}

    def runs(self, command: str) -> bool:
        return command in self.processes().values()

    def bytes_received(self) -> int:
        return int(json.loads(self.ip("-j -s link show eth0"))[0]["stats64"]["rx"]["bytes"])

    def files(self) -> set[str]:
        """Files in the places where an engine might litter, and folders in its remote_tmp."""
        places = f"/home /root /tmp /var/tmp /dev/shm {DIR}"
        found = self.sh(f"find {places} ! -type d -o -path '*/.ansible/tmp/*' 2>/dev/null || true")
        return set(found.splitlines())

    def holding(self, words: list[str]) -> list[str]:
        """The files, and the journal, in which any of the words appears."""
        places = "/etc /home /root /run /srv/drill /tmp /var/log /var/tmp /dev/shm"
        found = self.sh(f"grep -rlsF -f - {places} || true", "\n".join(words)).splitlines()
        journal = self.sh("journalctl --all --output export")
        return found + ["the journal"] * any(word in journal for word in words)


@dataclass
class Result:
    code: int
    output: str

    def __str__(self) -> str:
        reason = re.search(r"(?im)^.*(error|fatal|failed:|memory).*$", self.output)
        text = self.output[reason.start() :] if reason else self.output[-200:]
        return f"exit {self.code}: {' '.join(text[:1000].split())[:200]}"

    def succeeded(self) -> None:
        expect(self.code == 0, str(self))

    def failed(self, saying: str, codes: tuple[int, ...] = (2,)) -> None:
        expect(self.code >= 0 and not CRASH.search(self.output), f"crashed, {self}")
        expect(self.code in codes, f"wanted exit {' or '.join(map(str, codes))}, got {self}")
        expect(re.search(saying, self.output, re.IGNORECASE), f"no word of /{saying}/ in {self}")


@dataclass
class Run:
    """The engine, running."""

    process: subprocess.Popen[bytes]
    log: Path

    def active(self) -> bool:
        return self.process.poll() is None

    def wait(self, limit: float = RUN_LIMIT) -> Result:
        try:
            code = self.process.wait(limit)
        except subprocess.TimeoutExpired:
            raise Failed(f"still running after {limit} s") from None
        return Result(code, self.log.read_text(errors="replace"))

    def reach(self, moment: str, condition: Callable[[], object]) -> None:
        eventually(lambda: condition() or not self.active(), RUN_LIMIT, every=0.02)
        if not self.active():
            raise Failed(f"ended before {moment}, {self.wait()}")
        expect(condition(), f"no sign of {moment} after {RUN_LIMIT} s")


class Rig:
    """One drill's controller folder and host, and a bystander host that is never harmed."""

    def __init__(self, engine: list[str], work: Path, host: Host, bystander: Host) -> None:
        self.engine = engine
        self.work = work
        self.host = host
        self.bystander = bystander
        self.runs: list[Run] = []
        self.mark = f"FAULTS_RIG={secrets.token_hex(8)}"

    def write(self, name: str, text: str) -> str:
        path = self.work / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return str(path)

    def noise(self, size: int) -> Path:
        """A file that does not compress."""
        path = self.work / "noise"
        path.write_bytes(os.urandom(size))
        return path

    def play(self, *tasks: Task, hosts: str = "target", **keywords: Any) -> str:
        play = {"hosts": hosts, "gather_facts": False, **keywords, "tasks": tasks}
        return self.write("play.yml", json.dumps([play], indent=2))

    def start(self, playbook: str, *flags: str, memory: int | None = None, **variables: Any) -> Run:
        inventory = self.write(
            "hosts.ini",
            f"[lab]\ntarget ansible_host={self.host.address}\n"
            f"bystander ansible_host={self.bystander.address}\n"
            "[lab:vars]\nansible_user=deploy\nansible_python_interpreter=/usr/bin/python3\n",
        )
        extra = self.write("variables.json", json.dumps(variables))
        folders = [f"{name}={self.work}" for name in ("HOME", "TMPDIR", "XDG_RUNTIME_DIR")]
        command = [*HOSTS, "exec"]
        command += ["prlimit", f"--as={memory}", "--core=0"] if memory else []
        command += ["env", "--default-signal", self.mark, "LC_ALL=C.UTF-8", *folders, *self.engine]
        command += ["-i", inventory, "-e", f"@{extra}", *flags, playbook]
        log = self.work / f"run{len(self.runs) + 1}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        self.runs.append(Run(process, log))
        return self.runs[-1]

    def run(self, *tasks: Task, **keywords: Any) -> Result:
        return self.start(self.play(*tasks, **keywords)).wait()

    def close(self) -> None:
        """End what this rig started, including workers that left its process group."""
        for run in self.runs:
            if run.active():
                os.killpg(run.process.pid, signal.SIGKILL)
                run.process.wait()
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            if self.mark in proc(pid, "environ"):
                kill(pid)
        (self.work / "noise").unlink(missing_ok=True)
