from ansible.plugins.lookup import LookupBase

DOCUMENTATION = """
name: greeting
short_description: Greet
options:
  word:
    default: hello
    vars: [{name: greeting_word}]
"""


class LookupModule(LookupBase):
    def run(self, terms, variables, **kwargs):
        self.set_options(var_options=variables, direct=kwargs)
        who = self._templar.template(variables["who"])
        return [f"{self.get_option('word')} {term} from {who}" for term in terms]
