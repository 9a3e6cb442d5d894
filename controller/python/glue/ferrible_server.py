"""The warm helper. It forks a worker for each connection that the controller passes over its standard input.

A byte without a connection announces a request that the helper serves itself.
"""

from __future__ import annotations

import gc
import importlib
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from typing import Any

from ferrible_wire import Controller, Handlers


def main(settings: dict[str, Any]) -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        handlers_for = importlib.import_module(settings["flavour"]).prepare(settings)
    except Exception as error:
        Controller(control).send(failure(error))
        return
    controller = Controller(control)
    controller.send({"value": None})
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        order, descriptors, _, _ = socket.recv_fds(control, 1, 1)
        if descriptors:
            # Frozen objects are never written to by the collector, so workers go on sharing their pages.
            gc.freeze()
            with socket.socket(fileno=descriptors[0]) as connection:
                if os.fork() == 0:
                    os.close(control.detach())
                    work(connection, handlers_for)
        elif order:
            # What this loads, every later worker has. It may run a command, whose status must not be lost.
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            answer(next(controller.requests()), handlers_for(controller), controller)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        else:
            os._exit(0)


def work(connection: socket.socket, handlers_for: Callable[[Controller], Handlers]) -> None:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        connection.set_inheritable(False)
        controller = Controller(connection)
        handlers = handlers_for(controller)
        for request in controller.requests():
            answer(request, handlers, controller)
    finally:
        os._exit(0)


def answer(request: dict[str, Any], handlers: Handlers, controller: Controller) -> None:
    try:
        reply = {"value": handlers[request.pop("do")](**request)}
    except Exception as error:
        reply = failure(error)
    sys.stdout.flush()
    controller.send(reply)


def failure(error: Exception) -> dict[str, Any]:
    return {"error": str(error) or repr(error), "type": type(error).__name__, "traceback": traceback.format_exc()}
