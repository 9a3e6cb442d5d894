"""Runs Python modules on a host: imports AnsibleModule once, then forks for each call.

Standard input is a listening socket. A caller sends the module's name, its arguments, a folder and the environment,
each ended by a NUL. It gets back a line with rc and the length of stdout, and then stdout and stderr.
The arguments are the library's folder and the process to stop with.

After a fork, each page of objects that either side so much as reads is copied, which is most of what a call costs. So
what runs for each call keeps to plain descriptors and bytes.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import json
import locale
import os
import select
import signal
import site
import socket
import sys
import tempfile
import time
import traceback
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import NamedTuple, NoReturn

LIBRARY, OWNER = sys.argv[1], int(sys.argv[2])
# What this interpreter has, which most calls have too.
ENVIRONMENT: set[bytes] = set()
PACKAGE_FOLDERS = [*sys.path[1:], *site.getsitepackages(), site.getusersitepackages()]
PROFILE = "legacy"
GRACE_SECONDS = 2


class Call(NamedTuple):
    caller: int
    stdout: int
    stderr: int


def package_stamps() -> list[int | None]:
    """What changes when a package is installed or removed."""
    return [os.stat(folder).st_mtime_ns if os.access(folder, os.F_OK) else None for folder in PACKAGE_FOLDERS]


def nameless_file() -> int:
    """In memory where that can be, since a result may hold secrets."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create("output")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def read_all(descriptor: int) -> bytes:
    """Also closes it."""
    pieces = []
    while piece := os.read(descriptor, 1 << 16):
        pieces.append(piece)
    os.close(descriptor)
    return b"".join(pieces)


def run_as_main(name: str) -> None:
    """As runpy would, without searching for a file whose place is known."""
    path = f"{LIBRARY}/{name.replace('.', '/')}.py"
    loader = SourceFileLoader(name, path)
    module = sys.modules["__main__"] = ModuleType("__main__")
    spec = ModuleSpec(name, loader, origin=path)
    vars(module).update(__file__=path, __loader__=loader, __spec__=spec, __package__=spec.parent)
    # A module that starts itself again under another interpreter finds its code through these two.
    vars(module).update(_module_fqn=name, _modlib_path=LIBRARY)
    sys.argv[:] = [path]
    if spec.parent and spec.parent != "ansible.legacy":
        importlib.import_module(spec.parent)
    exec(loader.get_code(name) or "", vars(module))


def run_module(call: Call) -> int:
    module, arguments, folder, *environment, _ = read_all(call.caller).split(b"\0")
    name = os.fsdecode(module)
    if set(environment) != ENVIRONMENT:
        os.environb.clear()
        os.environb.update(variable.partition(b"=")[::2] for variable in environment)
    os.chdir(folder)
    vars(sys.modules["ansible.module_utils.basic"]).update(_ANSIBLE_ARGS=arguments, _ANSIBLE_PROFILE=PROFILE)
    try:
        run_as_main(name)
        print(json.dumps({"failed": True, "msg": "New-style module did not handle its own exit."}))
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return leaving.code or 0
        print(leaving.code, file=sys.stderr)
    except Exception as error:
        lacks_code = isinstance(error, ImportError) and (error.name or "").startswith("ansible")
        what = f"Could not find imported module support code for {name}" if lacks_code else "Module failed"
        print("\n" + json.dumps({"failed": True, "msg": f"Task failed: {what}: {error}"}))
    return 1


def be_child(call: Call, inherited: list[int]) -> NoReturn:
    status = 1
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(call.stdout, 1)
        os.dup2(call.stderr, 2)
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
    os.lseek(call.stdout, 0, os.SEEK_SET)
    os.lseek(call.stderr, 0, os.SEEK_SET)
    stdout, stderr = read_all(call.stdout), read_all(call.stderr)
    unsent = memoryview(b"%d %d\n%b%b" % (rc, len(stdout), stdout, stderr))
    try:
        while unsent:
            unsent = unsent[os.write(call.caller, unsent) :]
    except OSError:
        pass  # The caller has gone.
    os.close(call.caller)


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
            is_abandoned = call.caller in ready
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
            inherited = [woken, waker, *(part for call in calls.values() for part in call)]
            call = Call(listener.accept()[0].detach(), nameless_file(), nameless_file())
            pid = os.fork()
            if pid == 0:
                be_child(call, inherited)
            calls[pid] = call
            poller.register(call.caller, select.POLLHUP)


def rehearse() -> None:
    """Fills the caches that Python and AnsibleModule fill on first use, which each child would otherwise do anew."""
    basic = sys.modules["ansible.module_utils.basic"]
    untouched, own_locale = dict(vars(basic)), locale.setlocale(locale.LC_ALL)
    arguments = {"ANSIBLE_MODULE_ARGS": {"path": "/", "_ansible_no_log": True}}
    vars(basic).update(_ANSIBLE_ARGS=json.dumps(arguments).encode(), _ANSIBLE_PROFILE=PROFILE)
    # A project may bring its own basic.py. What is wrong with that is for a real call to say.
    with contextlib.suppress(SystemExit, Exception):
        module = basic.AnsibleModule({"path": {"type": "path"}, "count": {"type": "int", "default": 0}})
        module.exit_json(changed=False, found={"names": ["one"], "count": 1})
    sys.stdout.flush()
    vars(basic).update(untouched)
    locale.setlocale(locale.LC_ALL, own_locale)


def main() -> None:
    sys.path[0] = LIBRARY
    stamps = package_stamps()
    # Nothing here is imported a second time, or becomes garbage.
    gc.disable()
    writes_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    for name in ("basic", "_internal._json._profiles._module_legacy_c2m", "_internal._json._profiles._module_legacy_m2c"):
        importlib.import_module(f"ansible.module_utils.{name}")
    rehearse()
    ENVIRONMENT.update(b"=".join(variable) for variable in os.environb.items())
    sys.dont_write_bytecode = writes_no_bytecode
    # More files will arrive there, perhaps within the same tick of the folder's clock.
    for folder in [folder for folder in sys.path_importer_cache if folder.startswith(LIBRARY)]:
        del sys.path_importer_cache[folder]
    # What the children never collect, they never copy.
    gc.freeze()
    gc.enable()
    serve(socket.socket(fileno=0), stamps)


main()
