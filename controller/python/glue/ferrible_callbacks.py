"""Callback plugins, and the objects that their methods take, made from the controller's events."""

from __future__ import annotations

import argparse
import functools
import signal
import sys
import uuid
from types import SimpleNamespace
from typing import Any

from ansible import context
from ansible.executor.stats import AggregateStats
from ansible.inventory.host import Host
from ansible.playbook.handler import Handler
from ansible.playbook.play import Play
from ansible.playbook.task import Task
from ansible.playbook.task_include import TaskInclude
from ansible.plugins.loader import callback_loader
from ansible.utils.display import Display

LOADED: dict[str, Any] = {}
RUN = uuid.uuid4()


def serve(worker: Any, load: Any = None, number: int = 0, method: str = "", details: Any = None) -> int | None:
    if load:
        return load_plugin(worker.variables(), **load)
    name, plugin = list(LOADED.items())[number]
    details = worker.decode(details)
    if "implicit_task" in details and not getattr(plugin, "wants_implicit_tasks", False):
        return None
    arguments = [MAKERS[kind](detail) for kind, detail in details.items()]
    keywords = {}
    if method == "v2_playbook_on_task_start":
        keywords["is_conditional"] = False
    elif method == "v2_runner_on_failed":
        keywords["ignore_errors"] = details["result"]["ignored"]

    # ansible-core shows warnings and errors from private objects. The controller has them, and shows them once.
    @functools.cache
    def show_notices() -> None:
        sys.stdout.flush()
        worker.controller.ask("notices")

    def handle_notices(result: dict[str, Any], *_: object, **__: object) -> None:
        for key in ("warnings", "deprecations", "exception"):
            result.pop(key, None)
        show_notices()

    plugin._handle_warnings = plugin._handle_exception = handle_notices
    for target in () if plugin.disabled else (method, "v2_on_any"):
        try:
            getattr(plugin, target)(*arguments, **keywords)
        except Exception as error:
            Display().warning(f"Callback dispatch {target!r} failed for plugin {name!r}: {error}")
    return None


def load_plugin(extra_vars: Any, name: str, role: str, command_line: dict[str, Any]) -> int | None:
    """The plugin's number, unless it is loaded already or may not serve in this role."""
    if not LOADED:
        # After Ctrl-C there is still a recap to give.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        context._init_global_context(argparse.Namespace(**command_line))
    kind = callback_loader.get(name, class_only=True)
    if kind is None:
        raise LookupError("it has no CallbackModule")
    is_for_stdout = getattr(kind, "CALLBACK_TYPE", "") == "stdout"
    waits = role == "automatic" and getattr(kind, "CALLBACK_NEEDS_ENABLED", False)
    # Several names may lead to one plugin.
    if any(type(loaded) is kind for loaded in LOADED.values()) or waits or (is_for_stdout and role != "stdout"):
        return None
    LOADED[name] = plugin = callback_loader.get(name)
    plugin.set_options(var_options=extra_vars)
    return len(LOADED) - 1


def identify(made: Any, kind: str, details: dict[str, Any]) -> None:
    made._uuid = str(uuid.uuid5(RUN, f"{kind} {details['id']}"))
    made.get_path = lambda: details["path"] or ""
    made.check_mode = details["check_mode"]


def make_play(details: dict[str, Any]) -> Any:
    play = Play()
    identify(play, "play", details)
    play.name, play.hosts, play.strategy = details["name"], details["pattern"].split(","), details["strategy"]
    return play


def make_task(details: dict[str, Any]) -> Any:
    action, role, title = details["action"], details["role"], details["title"]
    is_include = action.rpartition(".")[2] in ("include_tasks", "include_role")
    task = Handler() if details["is_handler"] else TaskInclude() if is_include else Task()
    identify(task, "task", details)
    name = title.removeprefix(f"{role} : ")
    task.name, task.action, task.args = "" if name == action else name, action, details["args"]
    task.no_log, task.loop = details["no_log"], [None] if details["is_loop"] else None
    # An action that is a template has no plugin until it is rendered for a host.
    task._resolved_action = None if "{" in details["resolved_action"] else details["resolved_action"]
    task.get_name = lambda *_, **__: title
    if role:
        task._role = SimpleNamespace(_role_name=role.rpartition(".")[2], get_name=lambda *_, **__: role, _parent=None)
    return task


def make_implicit_task(details: dict[str, Any]) -> Any:
    task = make_task(details)
    task.implicit = True
    return task


def make_handler(title: str) -> Any:
    handler = Handler()
    handler.name = title
    return handler


class Result:
    """Stands in for `CallbackTaskResult`, whose insides change with each release."""

    def __init__(self, details: dict[str, Any]) -> None:
        self.host = self._host = Host(details["host"])
        self.task = self._task = make_task(details["task"])
        self.task_name = self.task.get_name()
        self.task_fields = self._task_fields = {"name": self.task.name, "action": self.task.action, "args": self.task.args}
        self._status, self._changed = details["status"], bool(details["data"].get("changed"))
        self.result = self._result = data = details["data"]
        for key in ("failed", "skipped"):
            data.pop(key, None)
        if details["no_log"]:
            data["_ansible_no_log"] = True
        if details["always_shown"]:
            data["_ansible_verbose_always"] = True
        if details["never_shown"]:
            data["_ansible_verbose_override"] = True
        if details["label"]:
            data["_ansible_item_label"] = details["label"][0]
        if connection := details["connection"]:
            self.task.connection = f"ansible.builtin.{connection}" if connection in ("local", "ssh") else connection
        if details["delegate"]:
            self.task.delegate_to, _, address = details["delegate"].removesuffix(")").partition("(")
            data["_ansible_delegated_vars"] = {"ansible_host": address or self.task.delegate_to}

    def is_changed(self) -> bool:
        return self._changed

    def is_skipped(self) -> bool:
        return bool(self._status == "Skipped")

    def is_failed(self) -> bool:
        return bool(self._status == "Failed")

    def is_unreachable(self) -> bool:
        return bool(self._status == "Unreachable")


def make_included(details: dict[str, Any]) -> Any:
    label = {} if details["label"] is None else {"_ansible_item_label": details["label"]}
    hosts = [Host(name) for name in details["hosts"]]
    return SimpleNamespace(_filename=details["name"], _hosts=hosts, _task=make_task(details["task"]), _vars=label, _args={})


def make_stats(details: dict[str, Any]) -> Any:
    stats = AggregateStats()
    stats.custom = details["custom"]
    for host, counts in details["hosts"].items():
        stats.processed[host] = 1
        for name, count in counts.items():
            if count:
                getattr(stats, name)[host] = count
    return stats


MAKERS: dict[str, Any] = {
    "playbook": lambda path: SimpleNamespace(_file_name=path, _basedir=path.rpartition("/")[0]),
    "play": make_play,
    "task": make_task,
    "implicit_task": make_implicit_task,
    "handler": make_handler,
    "host": Host,
    "result": Result,
    "included": make_included,
    "stats": make_stats,
}
