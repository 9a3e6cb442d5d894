from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    """Writes a template with a variable of its own, and reads the file back in each way that a plugin can."""

    TRANSFERS_FILES = True

    def run(self, tmp=None, task_vars=None):
        result = super().run(tmp, task_vars)
        _, args = self.validate_argument_spec({"dest": {"required": True}, "text": {"default": "none"}})
        if args["text"] == "refuse":
            raise AnsibleActionFail("refused", result={"reason": "asked to"})
        task = self._task.copy()
        task.args = {"src": self._find_needle("templates", "note.j2"), "dest": args["dest"]}
        template = self._shared_loader_obj.action_loader.get(
            "ansible.legacy.template",
            task=task,
            connection=self._connection,
            play_context=self._play_context,
            loader=self._loader,
            templar=self._templar,
            shared_loader_obj=self._shared_loader_obj,
        )
        result["changed"] = template.run(task_vars=task_vars | {"text": args["text"]})["changed"]
        stat = self._execute_module("ansible.builtin.stat", {"path": args["dest"]}, task_vars=task_vars)
        result["exists"] = stat["stat"]["exists"]
        sent = self._transfer_data(self._connection._shell.join_path(self._connection._shell.tmpdir, "sent"), "sent")
        result["read"] = self._low_level_execute_command(f"cat {sent}")["stdout"]
        result["ansible_facts"] = {"noted_by": self._templar.template(task_vars["who"])}
        return result
