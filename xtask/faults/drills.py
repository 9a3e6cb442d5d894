"""The list of drills, and the tasks and checks that they share."""

from collections.abc import Callable
from typing import Any

from rig import DIR, GRACE, NEW, Failed, Host, Rig, Task, eventually, expect


Drill = Callable[[Rig], None]
DRILLS: dict[str, Drill] = {}


def drill(function: Drill) -> Drill:
    DRILLS[function.__name__] = function
    return function


def shell(script: str, **keywords: Any) -> Task:
    return {"shell": {"cmd": script, "chdir": DIR}, **keywords}


def put(name: str, content: str, /, **keywords: Any) -> Task:
    return {"copy": {"dest": f"{DIR}/{name}", "content": content}, **keywords}


def expect_file(host: Host, name: str, content: str | None) -> None:
    found = host.read(name)
    expect(found == content, f"{name!r} holds {found!r:.100}, not {content!r:.100}")


def expect_tidy(host: Host, allowed: set[str]) -> None:
    if not eventually(lambda: host.files() <= allowed, GRACE, every=1):
        left = sorted(host.files() - allowed)
        raise Failed(f"{len(left)} left behind: {', '.join(left)}")


def expect_ordinary_play(rig: Rig, user: str = "deploy", **variables: Any) -> None:
    """A copy, a file and a command task all work, as the given user."""
    folder = {"file": {"path": f"{DIR}/folder", "state": "directory"}}
    rig.start(rig.play(put("config", NEW), folder, shell("id -un >user")), **variables).wait().succeeded()
    expect_file(rig.host, "config", NEW)
    expect_file(rig.host, "user", f"{user}\n")
    expect(rig.host.path("folder").is_dir(), "the folder was not made")
