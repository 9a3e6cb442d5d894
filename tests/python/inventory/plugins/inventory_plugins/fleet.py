from ansible.plugins.inventory import BaseInventoryPlugin, Constructable
from ansible.utils.vars import load_extra_vars

DOCUMENTATION = """
name: fleet
short_description: Numbered hosts
description: Numbered hosts, in the zone of the host named first.
extends_documentation_fragment: [constructed]
options:
  plugin: {description: This plugin's name, required: true}
  token: {description: A secret, required: true, type: str}
"""


class InventoryModule(BaseInventoryPlugin, Constructable):
    NAME = "fleet"

    def parse(self, inventory, loader, path, cache=True):
        super().parse(inventory, loader, path, cache)
        self._read_config_data(path)
        inventory.add_group("fleet")
        inventory.set_variable("fleet", "token_length", len(self.get_option("token")))
        zone = inventory.get_host("first").vars["zone"]
        for number in range(int(load_extra_vars(loader)["count"])):
            host = inventory.add_host(f"node{number}", group="fleet", port=2200 + number)
            inventory.set_variable(host, "from_the_cloud", "{{ never_rendered }}")
            self._add_host_to_keyed_groups(self.get_option("keyed_groups"), {"zone": zone}, host)
