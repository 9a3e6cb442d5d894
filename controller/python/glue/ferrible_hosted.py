"""Plugins that run with the user's ansible-core as their library, and the stand-ins that it expects around them."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any

from ansible._internal._datatag._tags import Origin
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultLib
from ansible.plugins import loader as loaders
from ansible.template import Templar, is_trusted_as_template, trust_as_template
from ansible.utils.display import Display
from ansible.vars.hostvars import HostVars
from ferrible_variables import Fleet, Variables, admit_to_templates
from ferrible_wire import Codec, Controller, Handlers
from jinja2 import Undefined, UndefinedError

# Requests that other glue modules serve, each with a function `serve(host, **request)`. One is imported when first used.
SERVED_BY = {
    "callback": "ferrible_callbacks",
    "action": "ferrible_actions",
    "inventory": "ferrible_inventory",
}


def prepare(settings: dict[str, Any]) -> Callable[[Controller], Handlers]:
    """Runs once, before any worker is forked."""
    admit_to_templates()
    Display().verbosity = settings["verbosity"]
    loaders.init_plugin_loader(settings["collection_roots"])
    for kind, folders in settings["folders"].items():
        for folder in folders:
            getattr(loaders, f"{kind}_loader").add_directory(folder)
    return lambda controller: Host(controller).handlers()


class Vault(VaultLib):  # type: ignore[misc]
    """Decrypts in the controller, so that no password comes here."""

    def __init__(self, controller: Controller) -> None:
        super().__init__([])
        self._controller = controller

    def decrypt(self, vaulttext: bytes | str, *_: object, **__: object) -> bytes:
        text = vaulttext if isinstance(vaulttext, str) else vaulttext.decode()
        return bytes.fromhex(self._controller.ask("decrypt", text=text))


class Host(Codec):
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.loader = DataLoader()
        self.loader._vault = Vault(controller)
        self._omit: object = NotImplemented

    @functools.cached_property
    def _templar(self) -> Templar:
        """One for all calls, which compiles each expression once."""
        templar = Templar(self.loader)
        environment = templar._engine.environment
        environment.compile_expression = functools.cache(environment.compile_expression)
        return templar

    def handlers(self) -> Handlers:
        others = {name: functools.partial(self._delegate, module) for name, module in SERVED_BY.items()}
        return {"warm": self.warm, "has": self.has, "call": self.call, **others}

    def _delegate(self, module: str, /, **request: Any) -> Any:
        return importlib.import_module(module).serve(self, **request)

    def variables(self) -> Variables:
        return Variables(self.controller, self)

    def trust(self, text: str) -> Any:
        return trust_as_template(text)

    def is_trusted(self, text: str) -> bool:
        return bool(is_trusted_as_template(text))

    def place(self, text: str, origin: dict[str, Any]) -> Any:
        return Origin(**origin).tag(text)

    def special(self, tag: str, text: str) -> Any:
        if tag == "h":
            return HostVars(fleet := Fleet(self.controller, self), fleet, self.loader)
        # The text is spelt in hexadecimal escapes, so that nothing in it can end the string.
        hint = "".join(f"\\U{ord(character):08x}" for character in text)
        return self.trust("{{ omit }}" if tag == "o" else f"{{% set hint = '{hint}' %}}{{{{ undef(hint) }}}}")

    def warm(self) -> None:
        """Loads ansible-core's own filters and tests, as any first call would."""
        self.has("filter", "bool")
        self.has("test", "failed")

    def has(self, kind: str, name: str) -> bool:
        try:
            plugin = getattr(loaders, f"{kind}_loader").get(name)
        except KeyError:
            return False
        return plugin is not None and plugin.ansible_name != f"ansible.builtin.{name.rpartition('.')[2]}"

    def call(self, kind: str, name: str, arguments: Any, keywords: Any, base: str) -> Any:
        """Goes through an expression, so that the plugin gets the context and lazy arguments that it was made for."""
        if not all(part.isidentifier() for part in name.split(".")) and kind != "lookup":
            raise ValueError(f"{name!r} is not a valid name")
        given = {"_name": name, "_arguments": self.decode(arguments), "_keywords": self.decode(keywords)}
        expression = {
            "filter": f"_arguments[0] | {name}(*_arguments[1:], **_keywords)",
            "test": f"_arguments[0] is {name}(*_arguments[1:], **_keywords)",
            "lookup": "query(_name, *_arguments, **_keywords)",
        }[kind]
        self.loader.set_basedir(base)
        encoded: list[Any] = []

        # The result is taken as it is, before ansible-core would refuse an undefined part of it.
        def take(result: list[Any], omit: object) -> None:
            self._omit = omit
            encoded.extend(self.encode(result))

        whole = self.trust(f"_take([{expression}], omit)")
        self._templar.available_variables = self.variables()
        self._templar.evaluate_expression(whole, local_variables={**given, "_take": take})
        return encoded[0]

    def encode_entry(self, container: Any, key: Any) -> Any:
        try:
            return self.encode(container[key])
        except UndefinedError as error:
            # ansible-core also defers other errors this way, and those must not pass for undefined values.
            if "Undefined" not in type(getattr(error, "source", error)).__name__:
                raise
            return f"x{error}"

    def encode(self, value: Any) -> Any:
        if value is self._omit:
            return "o"
        if isinstance(value, Undefined) and "Undefined" in type(value).__name__:
            return "x" + value._undefined_message
        return super().encode(value)
