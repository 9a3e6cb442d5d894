"""Variables as handles: each crosses from the controller when it is first read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any

from ansible._internal._templating import _jinja_bits
from ferrible_wire import Codec, Controller


class Variables(MutableMapping[str, Any]):
    """The task's variables, or a host's, as they were written. A change stays in this object."""

    def __init__(self, controller: Controller, codec: Codec, host: str | None = None) -> None:
        self._controller, self._codec, self._host = controller, codec, host
        # A list of the one value, or an empty one for a name that is known to be absent.
        self._known: dict[str, list[Any]] = {}
        self._changed: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        if name not in self._known:
            self._known[name] = self._codec.decode(self._controller.ask("variable", host=self._host, name=name))
        if not self._known[name]:
            raise KeyError(name)
        return self._known[name][0]

    def __setitem__(self, name: str, value: Any) -> None:
        self._known[name] = [value]
        self._changed.add(name)

    def __delitem__(self, name: str) -> None:
        self._known[name] = []

    def __iter__(self) -> Iterator[str]:
        names = dict.fromkeys([*self._controller.ask("names", host=self._host), *self._known])
        return (name for name in names if self._known.get(name, True))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def changes(self) -> dict[str, Any]:
        return {name: self[name] for name in self._changed if name in self}

    def copy(self) -> Variables:
        copy = Variables(self._controller, self._codec, self._host)
        copy._known, copy._changed = dict(self._known), set(self._changed)
        return copy

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Variables:
        return self.copy()

    def __or__(self, other: Mapping[str, Any]) -> Variables:
        merged = self.copy()
        merged.update(other)
        return merged


class Fleet:
    """As much of an inventory and a variable manager as `hostvars` needs."""

    def __init__(self, controller: Controller, codec: Codec) -> None:
        self._controller, self._codec = controller, codec

    @property
    def hosts(self) -> list[str]:
        return list(self._controller.ask("hosts"))

    def get_host(self, name: str) -> str | None:
        return name if self._controller.ask("has_host", host=name) else None

    def get_vars(self, host: str, **_: object) -> Variables:
        return Variables(self._controller, self._codec, host)


def admit_to_templates() -> None:
    """ansible-core's templates take only real dictionaries, which would mean sending every variable for every call.

    There is no public way around that, so the one private function that insists on it is wrapped.
    """
    lazify = _jinja_bits._flatten_and_lazify_vars

    class Rendered(Mapping[str, Any]):
        def __init__(self, raw: Variables) -> None:
            self._raw = raw

        def __getitem__(self, name: str) -> Any:
            return next(iter(lazify({name: self._raw[name]})))[name]

        def __contains__(self, name: object) -> bool:
            return name in self._raw

        def __iter__(self) -> Iterator[str]:
            return iter(self._raw)

        def __len__(self) -> int:
            return len(self._raw)

        def __bool__(self) -> bool:
            return True

    def admit(mapping: Mapping[str, Any]) -> Iterable[Mapping[str, Any]]:
        if isinstance(mapping, Variables):
            return [Rendered(mapping)]
        return [mapping] if isinstance(mapping, Rendered) else list(lazify(mapping))

    _jinja_bits._flatten_and_lazify_vars = admit
