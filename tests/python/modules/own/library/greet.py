#!/usr/bin/python
import os
import time

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.greetings import greeting


def main():
    spec = {
        "name": {"required": True},
        "token": {"no_log": True},
        "then": {"choices": ["fail", "raise", "sleep", "warn"]},
    }
    module = AnsibleModule(spec, supports_check_mode=True)
    then = module.params["then"]
    if then == "fail":
        module.fail_json(msg="as asked", code=3)
    if then == "raise":
        raise ValueError("as asked")
    if then == "sleep":
        time.sleep(60)
    if then == "warn":
        module.warn("mind the step")
    module.exit_json(
        changed=not module.check_mode,
        said=greeting(module.params["name"]),
        echoed=module.params["token"],
        mood=os.environ.get("MOOD"),
        diff={"before": "silence\n", "after": "greeting\n"},
    )


main()
