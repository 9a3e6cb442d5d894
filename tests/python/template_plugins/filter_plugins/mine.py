import datetime

from ansible.errors import AnsibleFilterError
from jinja2 import pass_context


@pass_context
def address_of(context, host):
    return context.get("hostvars")[host]["address"] + " for " + context.get("who")


def refuse(value):
    raise AnsibleFilterError(f"no {value} here")


class FilterModule:
    def filters(self):
        return {
            "same": lambda value: value,
            "kinds": lambda values: [isinstance(values[0], datetime.date), isinstance(values[1], tuple)],
            "enabled": lambda services: [name for name in services if services[name]["on"]],
            "wrapped": lambda text, left="<", right=">": left + text + right,
            "title": lambda text: "own " + text,
            "address_of": address_of,
            "refuse": refuse,
        }
