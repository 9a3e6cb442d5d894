"""Messages to and from the controller, and the values in them. wire.rs describes the format."""

from __future__ import annotations

import datetime
import json
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any


class Undefined(Exception):
    """A plugin that runs without ansible-core was given something undefined."""


class Trusted(str):
    """Text that is a template. Whatever is computed from it is plain text again."""

    __slots__ = ()


class Codec:
    """Values without ansible-core, where nothing is lazy."""

    def trust(self, text: str) -> Any:
        return Trusted(text)

    def is_trusted(self, text: str) -> bool:
        return isinstance(text, Trusted)

    def place(self, text: str, origin: dict[str, Any]) -> Any:
        return text

    def special(self, tag: str, text: str) -> Any:
        if tag == "x":
            raise Undefined(text)
        return None

    def decode(self, data: Any) -> Any:
        if isinstance(data, str):
            return self._scalar(data[0], data[1:])
        if isinstance(data, list):
            return [self.decode(item) for item in data]
        if not isinstance(data, dict):
            return data
        if "@" in data:
            return self.place(self.decode(data["="]), data["@"])
        if "(" in data:
            return tuple(self.decode(data["("]))
        return {self.decode(key): self.decode(value) for key, value in data.items()}

    def _scalar(self, tag: str, text: str) -> Any:
        if tag == "u":
            return text
        if tag == "t":
            return self.trust(text)
        if tag == "j":
            return self.decode(json.loads(text))
        if tag == "b":
            return bytes.fromhex(text)
        if tag == "d":
            return (datetime.datetime if "T" in text else datetime.date).fromisoformat(text)
        return self.special(tag, text)

    def encode(self, value: Any) -> Any:
        if value is None or isinstance(value, (bool, int, float)):
            return value
        if isinstance(value, str):
            return ("t" if self.is_trusted(value) else "u") + value
        if isinstance(value, (bytes, bytearray)):
            return "b" + value.hex()
        if isinstance(value, datetime.date):
            return "d" + value.isoformat()
        if isinstance(value, Mapping):
            return {self._key(key): self.encode_entry(value, key) for key in value}
        if isinstance(value, tuple):
            return {"(": self.encode(list(value))}
        if isinstance(value, list):
            return [self.encode_entry(value, index) for index in range(len(value))]
        if isinstance(value, Iterable):
            return [self.encode(item) for item in value]
        return "u" + str(value)

    def encode_entry(self, container: Any, key: Any) -> Any:
        return self.encode(container[key])

    def _key(self, key: Any) -> str:
        encoded = self.encode(key)
        return encoded if isinstance(encoded, str) else "j" + json.dumps(encoded)


class Controller:
    """A worker's connection: one JSON object on each line."""

    def __init__(self, connection: socket.socket) -> None:
        self._stream = connection.makefile("rwb")

    def send(self, message: dict[str, Any]) -> None:
        self._stream.write(json.dumps(message).encode() + b"\n")
        self._stream.flush()

    def requests(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self._stream)

    def ask(self, question: str, **details: Any) -> Any:
        """Calls back into the controller, which is waiting for this worker's answer."""
        self.send({"ask": question, **details})
        reply = next(self.requests())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["value"]


Handlers = Mapping[str, Callable[..., Any]]
