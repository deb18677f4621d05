"""Runs the application on a socket."""

import socket
import threading
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI

from splicewise.errors import UsageError
from splicewise.web.app import warm_up


def listen(host: str, port: int) -> socket.socket:
    """Binding first gives a plain error for a port in use, and tells which port 0 became."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host or "127.0.0.1", port), family=family)
    except (OSError, TypeError) as error:
        raise UsageError(
            f"cannot listen on {host}, port {port} ({error}); try another --port or --host"
        ) from error
    # Connections inherit this. Without it, each reply waits 40 ms between headers and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_local(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    """The address to open in a browser on this computer."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Answer requests until interrupted."""
    threading.Thread(target=warm_up, args=[app], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
