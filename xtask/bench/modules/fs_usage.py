#!/usr/bin/python
"""The twin of examples/fs_usage/library/fs_usage.rs, for ansible-core to run."""

import os

from ansible.module_utils.basic import AnsibleModule


def main():
    spec = {"path": {"type": "path", "required": True}, "threshold": {"type": "int", "default": 80}}
    module = AnsibleModule(argument_spec=spec, supports_check_mode=True)
    system = os.statvfs(module.params["path"])
    total, unused, free = (blocks * system.f_frsize for blocks in (system.f_blocks, system.f_bfree, system.f_bavail))
    used = total - unused
    percent = round(100 * used / max(used + free, 1), 1)
    usage = dict(module.params, total=total, used=used, free=free, used_percent=percent)
    if percent >= usage["threshold"]:
        module.fail_json(msg="the file system is over its threshold", **usage)
    module.exit_json(changed=False, ansible_facts={"fs_usage": usage})


if __name__ == "__main__":
    main()
