"""Action plugins. Their modules, commands and built-in actions are run by the controller, over its own connection."""

from __future__ import annotations

import base64
import functools
import importlib
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleActionSkip, AnsibleError
from ansible.playbook.play_context import PlayContext
from ansible.playbook.task import Task
from ansible.plugins.action import ActionBase
from ansible.plugins.connection import ConnectionBase
from ansible.plugins.loader import action_loader, module_loader
from ansible.template import Templar
from ansible.utils.display import Display
from ferrible_hosted import Host
from ferrible_variables import Variables

# Plugins call these or inherit from them. ansible-core's versions work only with its own modules, so ours stand in.
NATIVE_ACTIONS = ("assemble", "copy", "fetch", "package", "script", "service", "template", "unarchive", "uri")


class Connection(ConnectionBase):  # type: ignore[misc]
    """Everything on it runs as the task's become user, so the plugin needs to know nothing of become."""

    transport = ""

    def __init__(self, host: Host, play_context: PlayContext) -> None:
        super().__init__(play_context)
        self.host = host
        self.transport = self._load_name = play_context.connection

    def run(self, what: str, name: str, args: dict[str, Any], variables: object = None) -> dict[str, Any]:
        changes = variables.changes() if isinstance(variables, Variables) else {}
        encode = self.host.encode
        result = self.host.controller.ask(what, name=name, args=encode(args), variables=encode(changes))
        return dict(self.host.decode(result))

    def _chore(self, name: str, **args: Any) -> dict[str, Any]:
        result = self.run("chore", f"ansible.builtin.{name}", args)
        if result.get("failed") and "rc" not in result:
            raise AnsibleError(result.get("msg"))
        return result

    def exec_command(self, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> tuple[int, bytes, bytes]:
        stdin = in_data and in_data.decode(errors="surrogateescape")
        result = self._chore("shell", _raw_params=cmd, stdin=stdin, stdin_add_newline=False, strip_empty_ends=False)
        stdout, stderr = (result[stream].encode(errors="surrogateescape") for stream in ("stdout", "stderr"))
        return result["rc"], stdout, stderr

    def put_file(self, in_path: str, out_path: str) -> None:
        self._chore("copy", src=str(Path(in_path).absolute()), dest=out_path, decrypt=False)

    def fetch_file(self, in_path: str, out_path: str) -> None:
        Path(out_path).write_bytes(base64.b64decode(self._chore("slurp", src=in_path)["content"]))

    def get_option(self, option: str, hostvars: object = None) -> Any:
        return getattr(self._play_context, option)

    def _connect(self) -> Connection:
        return self

    def close(self) -> None:
        """The connection is the controller's, and outlives the task."""


def execute_module(
    action: ActionBase,
    module_name: str | None = None,
    module_args: dict[str, Any] | None = None,
    tmp: object = None,
    task_vars: object = None,
    persist_files: bool = False,
    delete_remote_tmp: object = None,
    wrap_async: bool = False,
    **_: object,
) -> dict[str, Any]:
    name = module_name or action._task.action
    args = dict(action._task.args if module_args is None else module_args)
    if name.removeprefix("ansible.legacy.").removeprefix("ansible.builtin.") == "copy":
        # The plugin has put the file on the host already.
        args = {key: value for key, value in args.items() if not key.startswith("_")} | {"remote_src": True}
    result: dict[str, Any] = action._connection.run("async_module" if wrap_async else "module", name, args)
    return result


def run_native(name: str, action: ActionBase, tmp: object = None, task_vars: object = None) -> dict[str, Any]:
    result: dict[str, Any] = action._connection.run("module", f"ansible.builtin.{name}", action._task.args, task_vars)
    return result


@functools.cache
def redirect_to_controller() -> None:
    ActionBase._execute_module = execute_module
    for name in NATIVE_ACTIONS:
        plugin = importlib.import_module(f"ansible.plugins.action.{name}").ActionModule
        plugin.run = lambda action, tmp=None, task_vars=None, name=name: run_native(name, action, tmp, task_vars)


def serve(host: Host, name: str, task: Any, play_context: Any, search_path: list[str], role: Any) -> Any:
    redirect_to_controller()
    host.loader.set_basedir(search_path[-1])
    own_task, context = Task(), PlayContext()
    for holder, attributes in ((own_task, task), (context, play_context)):
        for attribute, value in host.decode(attributes).items():
            setattr(holder, attribute, value)
    own_task.get_search_path = lambda: list(search_path)
    own_task._role = role and SimpleNamespace(**role)
    variables = host.variables()
    connection = Connection(host, context)
    connection._shell.set_options(var_options=variables)
    # A collection may send a module to an action plugin of another name, as network collections do.
    routed = module_loader.find_plugin_with_context(name, ignore_deprecated=True).action_plugin
    action = action_loader.get(
        routed or name,
        task=own_task,
        connection=connection,
        play_context=context,
        loader=host.loader,
        templar=Templar(host.loader, variables),
        shared_loader_obj=None,
    )
    if action is None:
        raise AnsibleError(f"The action plugin '{name}' could not be loaded.")
    # As in Ansible, what the plugin warns of is part of its result.
    warnings: list[str] = []
    Display()._warning = lambda warning: warnings.append(warning.event.msg)
    try:
        result = action.run(task_vars=variables)
    except (AnsibleActionFail, AnsibleActionSkip) as error:
        verdict = "skipped" if isinstance(error, AnsibleActionSkip) else "failed"
        result = {**error._result, verdict: True, "msg": str(error)}
    finally:
        del Display()._warning
        action.cleanup()
    if warnings and isinstance(result, dict):
        result["warnings"] = [*result.get("warnings", ()), *dict.fromkeys(warnings)]
    return host.encode(result)
