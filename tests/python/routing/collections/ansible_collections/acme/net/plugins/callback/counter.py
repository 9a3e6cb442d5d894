from ansible.plugins.callback import CallbackBase

DOCUMENTATION = """
name: counter
type: aggregate
options:
  word:
    description: What to say at the end.
    default: nothing
    vars: [{name: last_word}]
"""


class CallbackModule(CallbackBase):
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NEEDS_ENABLED = True

    def v2_playbook_on_stats(self, stats):
        self._display.display(f"counter says {self.get_option('word')}")
