"""Inventory and vars plugins, with the user's ansible-core as their library."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import ferrible_hosted
from ansible.inventory.data import InventoryData
from ansible.inventory.group import Group
from ansible.inventory.host import Host
from ansible.parsing import vault
from ansible.plugins import loader as loaders
from ansible.utils.vars import load_extra_vars

Described = dict[str, dict[str, Any]]


def serve(host: ferrible_hosted.Host, kind: str, folders: list[str], **request: Any) -> Any:
    for folder in folders:
        getattr(loaders, f"{kind}_loader").add_directory(folder)
    # A `!vault` value in a plugin's options decrypts through a VaultLib of its own making.
    vault.VaultLib.decrypt = lambda _, text, *__, **___: host.loader._vault.decrypt(text)
    if not vault.VaultSecretsContext.current(optional=True):
        vault.VaultSecretsContext.initialize(vault.VaultSecretsContext([]))
    found = parse(host, **request) if kind == "inventory" else variables(host, **request)
    return host.encode(still_encrypted(found))


def still_encrypted(value: Any) -> Any:
    if isinstance(value, vault.EncryptedString):
        return {"__ansible_vault": vault.VaultHelper.get_ciphertext(value, with_tags=False)}
    if isinstance(value, Mapping):
        return {key: still_encrypted(item) for key, item in value.items()}
    return [still_encrypted(item) for item in value] if isinstance(value, list) else value


def parse(host: ferrible_hosted.Host, name: str, path: str, cache: bool, known: Any, extra_vars: Any) -> Any:
    """What the plugin adds to the inventory, or None if it declines the source."""
    plugin = loaders.inventory_loader.get(name)
    if not plugin.verify_file(path):
        return None
    # This is where ansible-core keeps `-e`, once it has read the command line.
    load_extra_vars.extra_vars = host.decode(extra_vars)
    before: Described = host.decode(known)
    inventory = seeded(before)
    inventory.current_source = path
    plugin.parse(inventory, host.loader, path, cache=cache)
    if getattr(plugin, "_cache", None) is not None and hasattr(plugin, "update_cache_if_changed"):
        plugin.update_cache_if_changed()
    hosts = {name: changed(it.vars, before["hosts"].get(name, {})) for name, it in inventory.hosts.items()}
    groups = {name: described(it, before["groups"].get(name, {})) for name, it in inventory.groups.items()}
    return {"hosts": hosts, "groups": groups}


def seeded(known: Described) -> InventoryData:
    inventory = InventoryData()
    for name, own in known["hosts"].items():
        inventory.hosts[inventory.add_host(name)].vars.update(own)
    groups = {name: inventory.groups[inventory.add_group(name)] for name in known["groups"]}
    for name, group in known["groups"].items():
        groups[name].vars.update(group["vars"])
        for member in group["hosts"]:
            groups[name].add_host(inventory.hosts[member])
        for child in group["children"]:
            groups[name].add_child_group(groups[child])
    return inventory


def changed(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in now.items() if key not in before or before[key] is not value}


def described(group: Group, before: dict[str, Any]) -> dict[str, Any]:
    priority = {"ansible_group_priority": group.priority} if group.priority != 1 else {}
    return {
        "vars": changed(group.vars, before.get("vars", {})) | priority,
        "hosts": [member.name for member in group.hosts],
        "children": [child.name for child in group.child_groups],
    }


def variables(host: ferrible_hosted.Host, enabled: list[str | None], path: str, is_host: bool, name: str) -> Any:
    """Each plugin's variables, weakest first. Plugins that need no enabling come before those in the setting."""
    chosen = [plugin and vars_plugin(plugin) for plugin in enabled]
    names = {plugin.ansible_name for plugin in chosen if plugin}
    automatic = [
        plugin
        for plugin in loaders.vars_loader.all()
        if not getattr(plugin, "REQUIRES_ENABLED", False) and plugin.ansible_name not in names
    ]
    entity = Host(name) if is_host else Group(name)
    return [plugin and (plugin.get_vars(host.loader, path, [entity]) or {}) for plugin in automatic + chosen]


def vars_plugin(name: str) -> Any:
    plugin = loaders.vars_loader.get(name)
    if plugin is None:
        raise LookupError(f"The vars plugin '{name}' is enabled, and was not found")
    return plugin
