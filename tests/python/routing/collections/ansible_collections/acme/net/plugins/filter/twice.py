from ansible.errors import AnsibleFilterError


def twice(value):
    if value is None:
        raise AnsibleFilterError("nothing to repeat")
    return [value, value]


class FilterModule:
    def filters(self):
        return {"twice": twice}
