"""Filters and tests that need nothing around them, and so run without the time that ansible-core takes to import."""

from __future__ import annotations

import contextlib
import functools
import importlib
import runpy
from collections.abc import Callable
from typing import Any

from ferrible_wire import Codec, Controller, Handlers


def prepare(_: dict[str, Any]) -> Callable[[Controller], Handlers]:
    return lambda _: {"warm": warm, "has": has, "call": call}


def warm() -> None:
    """Imports what most plugins do."""
    with contextlib.suppress(ImportError):
        importlib.import_module("ansible.errors")


@functools.cache
def functions(kind: str, file: str) -> dict[str, Callable[..., Any]]:
    module = runpy.run_path(file)[f"{kind.title()}Module"]()
    return dict(getattr(module, f"{kind}s")())


def has(kind: str, name: str, file: str) -> bool:
    return name in functions(kind, file)


def call(kind: str, name: str, file: str, arguments: Any, keywords: Any, base: str) -> Any:
    codec = Codec()
    return codec.encode(functions(kind, file)[name](*codec.decode(arguments), **codec.decode(keywords)))
