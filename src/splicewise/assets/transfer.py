"""Bytes over HTTP, with retries and progress: single files, and UniProt's paged results."""

import gzip
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic, sleep
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from rich.console import Console
from rich.filesize import decimal
from rich.progress import Progress

T = TypeVar("T")

PAUSES = (1, 2, 4, 8, 16)  # seconds before each retry
LONGEST_PAUSE = 120
TIMEOUTS = (6, 120)  # to connect, and between bytes
SECONDS_BETWEEN_LOG_LINES = 10


class TransferError(Exception):
    """The server did not deliver. The caller knows which source it was and what to advise."""


class Transfer:
    """One source's requests. A host that has never answered is given up on quickly."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.session = requests.Session()
        self.answered = False
        console = Console(stderr=True)
        self.progress = Progress(console=console, transient=True, disable=not console.is_terminal)
        self.bar = self.progress.add_task(label, total=None)
        self.last_logged = monotonic()

    def file(self, url: str, target: Path) -> None:
        """Save one file as the server holds it."""
        with self.session, self.progress:
            self._retry(url, partial(self._save, url, target))

    def uniprot_pages(self, url: str, target: Path) -> str | None:
        """Join the pages of a search into one gzipped table, and return UniProt's release."""
        rows = 0
        releases: set[str | None] = set()
        next_url: str | None = url
        with (
            self.session,
            self.progress,
            target.open("wb") as raw,
            gzip.GzipFile("", "wb", 6, raw, mtime=0) as table,
        ):
            while next_url:
                page = self._retry(next_url, partial(self._get, next_url))
                lines = page.content.splitlines()
                # Every page repeats the header.
                table.write(b"".join(line + b"\n" for line in lines[1 if releases else 0 :]))
                rows += len(lines[1:])
                total = int(page.headers.get("x-total-results", rows))
                releases.add(page.headers.get("x-uniprot-release"))
                self._show(rows, total, f"{rows:,} of {total:,} proteins")
                next_url = page.links.get("next", {}).get("url")
        if len(releases) > 1:
            raise TransferError("UniProt changed its release during the download")
        if rows != total:
            raise TransferError(f"UniProt announced {total:,} proteins but sent {rows:,}")
        return releases.pop()

    def _get(self, url: str, stream: bool = False) -> requests.Response:
        # A server may otherwise label a .gz file as encoded, and have it unpacked on the way.
        headers = {"Accept-Encoding": "identity"} if stream else {}
        response = self.session.get(url, headers=headers, stream=stream, timeout=TIMEOUTS)
        self.answered = True
        response.raise_for_status()
        return response

    def _save(self, url: str, target: Path) -> None:
        with self._get(url, stream=True) as response, target.open("wb") as handle:
            total = int(response.headers.get("content-length", 0)) or None
            for block in response.iter_content(1 << 18):
                handle.write(block)
                self._show(handle.tell(), total, decimal(handle.tell()))

    def _retry(self, url: str, attempt: Callable[[], T]) -> T:
        host = urlsplit(url).netloc
        retries = 0
        while True:
            asked_pause = ""
            try:
                return attempt()
            except requests.HTTPError as error:
                assert error.response is not None
                status = error.response.status_code
                problem = f"{host} answered {status} {error.response.reason}"
                allowed = len(PAUSES) if status in (408, 429) or status >= 500 else 0
                asked_pause = error.response.headers.get("retry-after", "")
            except requests.exceptions.SSLError as error:
                problem = f"no secure connection to {host} ({error})"
                allowed = len(PAUSES) if self.answered else 0
            except requests.RequestException:
                problem = f"lost {host} midway" if self.answered else f"cannot reach {host}"
                allowed = len(PAUSES) if self.answered else 1
            if retries >= allowed:
                raise TransferError(problem)
            pause = int(asked_pause) if asked_pause.isdigit() else PAUSES[retries]
            pause = min(pause, LONGEST_PAUSE)
            print(f"{self.label}: {problem}; trying again in {pause} s", file=sys.stderr)
            sleep(pause)
            retries += 1

    def _show(self, done: int, total: int | None, words: str) -> None:
        self.progress.update(self.bar, completed=done, total=total)
        due = monotonic() - self.last_logged > SECONDS_BETWEEN_LOG_LINES
        if self.progress.disable and due:
            print(f"{self.label}: {words}", file=sys.stderr)
            self.last_logged = monotonic()
