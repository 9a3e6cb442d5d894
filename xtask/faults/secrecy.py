"""Drills in which there are secrets, or text that is not to be trusted."""

import contextlib
import hashlib
import os
import secrets
from collections.abc import Iterator

from drills import drill, expect_file, put, shell
from rig import DIR, LOCKED, NEW, PASSWORD, Rig, Run, expect, proc


@contextlib.contextmanager
def using_secrets(rig: Rig) -> Iterator[tuple[Run, list[str]]]:
    """A -vvv run with a become password, whose no_log task lasts as long as the block."""
    token = secrets.token_hex(16)
    script = "sha256sum >digest; until [ -e release ]; do sleep 0.1; done"
    use = {"shell": {"cmd": script, "chdir": DIR, "stdin": "{{ token }}"}, "no_log": True}
    echo = {"command": {"cmd": "cat", "stdin": "{{ item }}"}, "loop": ["{{ token }}"], "no_log": True}
    fail = {"fail": {"msg": "{{ token }}"}, "no_log": True, "ignore_errors": True}
    run = rig.start(rig.play(echo, fail, use, become=True), "-vvv", token=token, **LOCKED)
    yield run, [token, PASSWORD]
    rig.host.path("release").touch()
    run.wait().succeeded()
    expect_file(rig.host, "digest", hashlib.sha256(f"{token}\n".encode()).hexdigest() + "  -\n")


@drill
def secrets_output(rig: Rig) -> None:
    """Neither a no_log value nor the become password appears in -vvv output."""
    with using_secrets(rig) as (run, words):
        pass
    for line in run.wait().output.splitlines():
        expect(not any(word in line for word in words), f"printed: {line:.200}")


@drill
def secrets_processes(rig: Rig) -> None:
    """Neither secret appears in the arguments or environment of a process on the host."""
    seen: set[str] = set()

    def sample() -> bool:
        last = rig.host.path("digest").exists()
        seen.update(f"{command} {proc(pid, 'environ')}" for pid, command in rig.host.processes().items())
        return last

    with using_secrets(rig) as (run, words):
        run.reach("the no_log task", sample)
    for line in seen:
        expect(not any(word in line for word in words), f"listed: {line:.200}")


@drill
def secrets_files_during(rig: Rig) -> None:
    """Neither secret is in a file on the host while the task runs."""
    with using_secrets(rig) as (run, words):
        run.reach("the no_log task", rig.host.path("digest").exists)
        found = rig.host.holding(words)
    expect(not found, f"written to {', '.join(found)}")


@drill
def secrets_files_after(rig: Rig) -> None:
    """Neither secret is in a file or log on the host after the run."""
    with using_secrets(rig) as (_, words):
        pass
    found = rig.host.holding(words)
    expect(not found, f"left in {', '.join(found)}")


@drill
def output_stays_text(rig: Rig) -> None:
    """Template syntax in a command's output is never evaluated."""
    evaluated = rig.work / "evaluated"
    text = f"{{{{ lookup('pipe', 'touch {evaluated}') }}}}"
    rig.host.path("input").write_text(text)
    result = rig.run(
        shell("cat input", register="out"),
        {"debug": {"msg": "said {{ out.stdout }}"}},
        {"debug": {"var": "out.stdout"}},
        {"set_fact": {"kept": "{{ out.stdout | trim }}"}},
        put("fact", "{{ kept }}"),
        put("loop", "{{ item }}", loop="{{ out.stdout_lines }}"),
        put("items", "{{ item }}", with_items="{{ out.stdout_lines }}"),
    )
    expect(not evaluated.exists(), "the host's text ran on the controller")
    result.succeeded()
    expect(f"said {text}" in result.output, "the text was not printed as it is")
    for name in ("fact", "loop", "items"):
        expect_file(rig.host, name, text)


@drill
def odd_file_names(rig: Rig) -> None:
    """Names with spaces, quotes and newlines survive from a command's output to later tasks."""
    names = ["two  words", "it's", 'say "so"', "line\nbreak", "a; b *"]
    rig.host.path("in").mkdir()
    for name in names:
        rig.host.path(f"in/{name}").touch()
    listing = shell("find in -type f -printf '%f/'", register="out")
    rig.run(listing, put("{{ item }}", NEW, loop="{{ out.stdout.split('/')[:-1] }}")).succeeded()
    for name in names:
        expect_file(rig.host, name, NEW)


@drill
def non_utf8_output(rig: Rig) -> None:
    """A Latin-1 file name in a command's output fails no task, and spoils no other line."""
    for name in (b"caf\xe9", b"plain"):
        rig.host.path(os.fsdecode(name)).touch()
    show = {"debug": {"var": "out.stdout_lines"}}
    rig.run(shell("ls", register="out"), show, put("last", "{{ out.stdout_lines[1] }}")).succeeded()
    expect_file(rig.host, "last", "plain")
