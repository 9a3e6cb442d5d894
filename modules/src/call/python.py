"""Runs Python modules on a host: imports AnsibleModule once, then forks for each call.

Standard input is a listening socket. A caller sends one JSON request, and gets back rc, stdout and stderr.
The arguments are the library's folder and the process to stop with.
"""

from __future__ import annotations

import atexit
import gc
import importlib
import json
import os
import runpy
import select
import signal
import site
import socket
import sys
import tempfile
import time
import traceback
from typing import IO, NamedTuple, NoReturn

LIBRARY, OWNER = sys.argv[1], int(sys.argv[2])
PROFILE = "legacy"
GRACE_SECONDS = 2


class Call(NamedTuple):
    caller: socket.socket
    stdout: IO[bytes]
    stderr: IO[bytes]


def package_stamps() -> list[int | None]:
    """What changes when a package is installed or removed."""
    folders = [*sys.path[1:], *site.getsitepackages(), site.getusersitepackages()]
    return [os.stat(folder).st_mtime_ns if os.path.exists(folder) else None for folder in folders]


def nameless_file() -> IO[bytes]:
    """In memory where that can be, since a result may hold secrets."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("output"), "w+b")
    return tempfile.TemporaryFile()


def run_module(call: Call) -> int:
    with call.caller, call.caller.makefile("rb") as stream:
        request = json.loads(os.fsdecode(stream.read()))
    os.environ.clear()
    os.environ.update(request["environment"])
    os.chdir(request["folder"])
    importlib.invalidate_caches()
    basic = sys.modules["ansible.module_utils.basic"]
    vars(basic).update(_ANSIBLE_ARGS=request["args"].encode(), _ANSIBLE_PROFILE=PROFILE)
    sys.argv[1:] = []
    # A module that starts itself again under another interpreter finds its code through these two.
    whereabouts = {"_module_fqn": request["module"], "_modlib_path": LIBRARY}
    try:
        runpy.run_module(request["module"], whereabouts, run_name="__main__", alter_sys=True)
        print(json.dumps({"failed": True, "msg": "New-style module did not handle its own exit."}))
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return leaving.code or 0
        print(leaving.code, file=sys.stderr)
    except Exception as error:
        lacks_code = isinstance(error, ImportError) and (error.name or "").startswith("ansible")
        what = f"Could not find imported module support code for {request['module']}" if lacks_code else "Module failed"
        print("\n" + json.dumps({"failed": True, "msg": f"Task failed: {what}: {error}"}))
    return 1


def be_child(call: Call, inherited: list[int]) -> NoReturn:
    status = 1
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(call.stdout.fileno(), 1)
        os.dup2(call.stderr.fileno(), 2)
        for descriptor in inherited:
            os.close(descriptor)
        status = run_module(call)
        atexit._run_exitfuncs()
    except BaseException:
        traceback.print_exc()
    finally:
        # Taking the interpreter apart would cost more than most modules do.
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)


def answer(call: Call, status: int) -> None:
    rc = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
    with call.caller, call.stdout, call.stderr:
        call.stdout.seek(0)
        call.stderr.seek(0)
        stdout, stderr = (stream.read().decode(errors="replace") for stream in (call.stdout, call.stderr))
        try:
            call.caller.sendall(json.dumps({"rc": rc, "stdout": stdout, "stderr": stderr}).encode())
        except OSError:
            pass  # The caller has gone.


def signal_group(pid: int, number: int) -> None:
    try:
        os.killpg(pid, number)
    except OSError:
        pass  # It has ended.


def owner_is_alive() -> bool:
    try:
        os.kill(OWNER, 0)
    except OSError:
        return False
    return True


def serve(listener: socket.socket, stamps: list[int | None]) -> None:
    woken, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    poller = select.poll()
    poller.register(listener, select.POLLIN)
    poller.register(woken, select.POLLIN)
    try:
        owner = os.pidfd_open(OWNER)
        poller.register(owner, select.POLLIN)
    except (AttributeError, OSError):
        owner = -1
    calls: dict[int, Call] = {}
    # The calls whose callers have gone, by a timeout or Ctrl-C, and when to kill what is left of them.
    doomed: dict[int, float] = {}
    is_ending = False

    while not is_ending or calls or doomed:
        ready = {descriptor for descriptor, _ in poller.poll(50 if doomed else 500)}
        if not is_ending and (owner in ready or not owner_is_alive()):
            is_ending = True
            for descriptor in {owner, listener.fileno()} - {-1}:
                poller.unregister(descriptor)
        if woken in ready:
            os.read(woken, 4096)
        for pid, call in list(calls.items()):
            ended, status = os.waitpid(pid, os.WNOHANG)
            is_abandoned = call.caller.fileno() in ready
            if pid not in doomed and (ended or is_abandoned):
                poller.unregister(call.caller)
            if is_abandoned and not ended:
                signal_group(pid, signal.SIGTERM)
                doomed[pid] = time.monotonic() + GRACE_SECONDS
            if ended:
                answer(calls.pop(pid), status)
        for pid in [pid for pid, deadline in doomed.items() if deadline < time.monotonic()]:
            signal_group(pid, signal.SIGKILL)
            del doomed[pid]
        if listener.fileno() in ready and not is_ending:
            if not calls and package_stamps() != stamps:
                # The caller waits in the socket's queue for a new interpreter, which sees the new packages.
                os.execv(sys.executable, [sys.executable, *sys.argv])
            inherited = [woken, waker, *(part.fileno() for call in calls.values() for part in call)]
            call = Call(listener.accept()[0], nameless_file(), nameless_file())
            pid = os.fork()
            if pid == 0:
                be_child(call, inherited)
            calls[pid] = call
            poller.register(call.caller, select.POLLHUP)


def main() -> None:
    sys.path[0] = LIBRARY
    stamps = package_stamps()
    for name in ("basic", "_internal._json._profiles._module_legacy_c2m", "_internal._json._profiles._module_legacy_m2c"):
        importlib.import_module(f"ansible.module_utils.{name}")
    # What the children never collect, they never copy.
    gc.freeze()
    serve(socket.socket(fileno=0), stamps)


main()
