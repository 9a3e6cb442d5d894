from ansible.plugins.vars import BaseVarsPlugin


class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities):
        if entities[0].name == "fleet":
            return {"motto": "from the plugin", "contested": "from the plugin"}
        return {}
