"""Serves the practice page on the loopback address."""

import contextlib
import socket
import webbrowser
from collections.abc import Callable

import waitress

from mlrd_author.errors import InputError
from mlrd_author.web.app import LARGEST_REQUEST, create_app

LOOPBACK, USUAL_PORT = "127.0.0.1", 8742


def _listen(port: int | None) -> socket.socket:
    # A browser keeps typed answers by port, so the same one is used whenever it is free.
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {str(error.strerror).partition(' (')[0]}") from None


def run(port: int | None, open_browser: bool, announce: Callable[[str], None]) -> None:
    app, listener = create_app(), _listen(port)
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    server = waitress.create_server(app, sockets=[listener], max_request_body_size=LARGEST_REQUEST)
    announce(f"Practise at {address} (Ctrl-C stops it)")
    if open_browser:
        webbrowser.open(address)
    server.run()
