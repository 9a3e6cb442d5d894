from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NEEDS_ENABLED = True
    tasks = 0

    def v2_playbook_on_task_start(self, task, is_conditional):
        self.tasks += 1
        raise RuntimeError("a plugin's mistake stops nothing")

    def v2_playbook_on_stats(self, stats):
        print("named counted", self.tasks, flush=True)
