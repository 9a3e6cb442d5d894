from ansible import context
from ansible.plugins.callback import CallbackBase

DOCUMENTATION = """
name: trace
type: stdout
short_description: Print each call
description: Prints each call.
options:
  mark:
    description: What each line starts with.
    default: "-"
    env: [{name: TRACE_MARK}]
"""


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "trace"

    def say(self, *words):
        self._display.display(" ".join(map(str, (self.get_option("mark"), *words))))

    def outcome(self, kind, result):
        shown = {key: result._result[key] for key in ("msg", "attempts", "censored") if key in result._result}
        label = self._get_item_label(result._result)
        self.say(kind, self.host_label(result), result._task.action, label, result.is_changed(), sorted(shown.items()))

    def v2_playbook_on_play_start(self, play):
        self.say("play", play.get_name(), play.hosts, context.CLIARGS["check"])

    def v2_playbook_on_task_start(self, task, is_conditional):
        self.say("task", task.get_name(), repr(task.name), task._role and task._role.get_name(), task.get_path().split("/")[-1])

    def v2_playbook_on_handler_task_start(self, task):
        self.say("handler", task.get_name())

    def v2_runner_on_ok(self, result):
        self.outcome("ok", result)

    def v2_runner_item_on_ok(self, result):
        self.outcome("item", result)

    def v2_runner_on_skipped(self, result):
        self.outcome("skipped", result)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self.outcome(f"failed {ignore_errors}", result)

    def v2_playbook_on_include(self, included_file):
        self.say("include", included_file._filename.split("/")[-1], [host.name for host in included_file._hosts])

    def v2_playbook_on_stats(self, stats):
        self.say("stats", stats.summarize("localhost"), stats.custom)
