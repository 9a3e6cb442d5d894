DOCUMENTATION = r"""
module: greet
short_description: Greet someone
description: Says C(hello), as M(ansible.builtin.debug) would.
options:
  name: {description: Who to greet., required: true, type: str}
  style:
    description: How.
    type: dict
    suboptions:
      loud: {description: Whether to shout., type: bool, default: false}
"""
EXAMPLES = """
- greet: {name: world}
"""
RETURN = """
greeting: {description: The words., returned: always, type: str}
"""
