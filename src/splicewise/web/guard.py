"""Turns away, before its body is read, any request that a local server should not answer."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import nullcontext
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from splicewise.web.refusals import Refusal

LARGE_BODY = 1_000_000  # bytes
LARGE_AT_ONCE = 2  # the others wait unread, which bounds memory and lets small requests through

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # or a browser might keep results on its disk
}


class Guard:
    """Middleware. `hosts` are the names, besides localhost, by which the server may be called."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], max_bases: int, max_bytes: int) -> None:
        self.app, self.max_bases, self.max_bytes = app, max_bases, max_bytes
        self.hosts = {"localhost", *(_name_in(host.lower()) or host for host in hosts)}
        self.large = asyncio.Semaphore(LARGE_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check_host(headers)
            size = 0 if scope["method"] in ("GET", "HEAD") else self._check_post(headers)
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send_with_headers)
        async with self.large if size > LARGE_BODY else nullcontext():
            await self.app(scope, receive, send_with_headers)

    def _check_host(self, headers: Headers) -> None:
        """Another site can point its own name at this computer, but it cannot own an address."""
        name = _name_in(headers.get("host", "").lower())
        if name not in self.hosts and not _is_address(name):
            advice = f"start it with --allow-host {name or 'NAME'} to change that"
            raise Refusal(f"this server does not answer to that host name; {advice}", status=400)

    def _check_post(self, headers: Headers) -> int:
        """Returns the size of the body."""
        origin, own = headers.get("origin", "").lower(), headers["host"].lower()
        if "sec-fetch-site" in headers:  # right even behind a proxy that rewrites the host
            foreign = headers["sec-fetch-site"] != "same-origin"
        else:
            foreign = origin not in ("", f"http://{own}", f"https://{own}")
        if foreign:
            raise Refusal("requests from other web sites are not accepted", status=403)
        if "transfer-encoding" in headers or not headers.get("content-length", "").isdecimal():
            raise Refusal("the request needs a Content-Length header", status=411)
        if (size := int(headers["content-length"])) > self.max_bytes:
            raise Refusal.too_large(f"{size:,} bytes", f"{self.max_bases:,} bases or residues")
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise Refusal("send JSON, with the header Content-Type: application/json", status=415)
        return size


def _name_in(authority: str) -> str:
    found = _AUTHORITY.fullmatch(authority)
    return found[1] or found[2] if found else ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
