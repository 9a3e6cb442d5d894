from ansible.plugins.action import ActionBase
from ansible.utils.display import Display


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        Display().warning("the switch is old")
        return {"through": "switch", **self._execute_module(task_vars=task_vars)}
