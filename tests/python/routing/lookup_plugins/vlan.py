from ansible.plugins.lookup import LookupBase

DOCUMENTATION = """
name: vlan
options:
  first:
    description: The lowest number.
    type: int
    default: 100
    vars: [{name: vlan_first}]
"""


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **options):
        return terms
