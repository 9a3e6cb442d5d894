#!/usr/bin/python
import json
import os
import sys

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.respawn import has_respawned, respawn_module

module = AnsibleModule({"respawn": {"type": "bool", "default": False}})
if module.params["respawn"] and not has_respawned():
    respawn_module(sys.executable)
try:
    import latecomer

    found = latecomer.NAME
except ImportError:
    found = None
leaks = [getattr(json, "left_behind", None), os.environ.get("LEFT_BEHIND"), os.getcwd() == "/"]
json.left_behind = os.environ["LEFT_BEHIND"] = "yes"
os.chdir("/")
module.exit_json(found=found, leaks=leaks, respawned=has_respawned())
