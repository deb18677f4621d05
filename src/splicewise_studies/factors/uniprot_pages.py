"""Downloads a search of UniProt's, which comes in pages."""

import gzip
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry

from splicewise.assets.download import RETRIES, TIMEOUTS, DownloadError, describe_failure, to_stderr

PAGES_BETWEEN_LOG_LINES = 10


def download_pages(url: str, target: Path) -> str | None:
    """Join the pages into one gzipped table, and return UniProt's release."""
    rows = 0
    releases: list[str | None] = []
    following: str | None = url
    statuses = (408, 429, *range(500, 600))
    retry = Retry(5, connect=2, backoff_factor=1, status_forcelist=statuses, raise_on_status=False)
    with (
        requests.Session() as session,
        target.open("wb") as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) as table,
    ):
        session.mount(url.partition("//")[0] + "//", HTTPAdapter(max_retries=retry))
        while following:
            page = _get(session, following)
            lines = page.content.splitlines()
            # Every page repeats the header.
            table.write(b"".join(line + b"\n" for line in lines[1 if releases else 0 :]))
            rows += len(lines[1:])
            total = int(page.headers.get("x-total-results", rows))
            releases.append(page.headers.get("x-uniprot-release"))
            if len(releases) % PAGES_BETWEEN_LOG_LINES == 0:
                to_stderr(f"{rows:,} of {total:,} proteins")
            following = page.links.get("next", {}).get("url")
    if len(set(releases)) > 1:
        raise DownloadError("UniProt changed its release during the download")
    if rows != total:
        raise DownloadError(f"UniProt announced {total:,} proteins but sent {rows:,}")
    return releases[0]


def _get(session: requests.Session, url: str, retries: int = RETRIES) -> requests.Response:
    try:
        page = session.get(url, timeout=TIMEOUTS)
        page.raise_for_status()
        return page
    except requests.RequestException as error:
        # The adapter's retries end once a reply has begun.
        if retries and isinstance(error, requests.exceptions.ChunkedEncodingError):
            return _get(session, url, retries - 1)
        raise DownloadError(describe_failure(url, error)) from error
