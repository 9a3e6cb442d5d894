"""Filters and tests on a controller that has no ansible-core. Only those that import nothing from it can load."""

from __future__ import annotations

import functools
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ferrible_wire import Codec, Controller, Handlers


def prepare(settings: dict[str, Any]) -> Callable[[Controller], Handlers]:
    return lambda controller: Plugins(settings["folders"], controller).handlers()


class Plugins:
    def __init__(self, folders: dict[str, list[str]], controller: Controller) -> None:
        self._folders = folders
        self._controller = controller
        self._functions = functools.cache(self._load)

    def handlers(self) -> Handlers:
        return {"has": self.has, "call": self.call}

    def _load(self, kind: str) -> dict[str, Callable[..., Any]]:
        functions: dict[str, Callable[..., Any]] = {}
        for path in (path for folder in self._folders[kind] for path in sorted(Path(folder).glob("[!_]*.py"))):
            try:
                module = runpy.run_path(str(path))[f"{kind.title()}Module"]()
                functions = {**getattr(module, f"{kind}s")(), **functions}
            except Exception as error:
                self._controller.ask("warn", message=f"Skipping the {kind} plugin {path}: {error!r}")
        return functions

    def has(self, kind: str, name: str) -> bool:
        return name in self._functions(kind)

    def call(self, kind: str, name: str, arguments: Any, keywords: Any, base: str) -> Any:
        codec = Codec()
        return codec.encode(self._functions(kind)[name](*codec.decode(arguments), **codec.decode(keywords)))
