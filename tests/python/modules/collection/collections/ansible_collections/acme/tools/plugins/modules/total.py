from ansible.module_utils.basic import AnsibleModule
from ansible_collections.acme.tools.plugins.module_utils.former import add as former_add

from ..module_utils.sums import add

module = AnsibleModule({"numbers": {"type": "list", "elements": "int"}})
module.exit_json(ansible_facts={"totals": [add(module.params["numbers"]), former_add([1])]})
