"""The downloader, against a server on loopback."""

import gzip
import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from splicewise.assets import download
from splicewise.assets.cache import cache_folder
from splicewise.assets.download import content_problem, fetch_source
from splicewise.assets.sources import Source, all_sources, read_receipt
from splicewise.errors import DataError
from splicewise_studies.factors.uniprot_pages import download_pages

BODY = b"ACGT" * 1000
DIGEST = hashlib.sha256(BODY).hexdigest()
HEADER = b"Entry\tSequence\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        status, headers, body = self.server.replies.pop(0)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    """Gives its `replies`, each (status, headers, body), in turn."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.replies, running.paths = [], []
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("time.sleep", taken.append)
    return taken


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "downloads"


@pytest.fixture
def fetch(monkeypatch, folder, server, pauses):
    monkeypatch.delenv("SPLICEWISE_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def call(mirror=None, url=f"{server.url}/data", file="data.txt", **check):
        source = Source("example", file, url, "Credit", **(check or {"sha256": DIGEST}))
        monkeypatch.setattr(download, "find_source", lambda name: source)
        return fetch_source("example", folder, mirror, download_pages)

    return call


@pytest.fixture
def fetch_pages(fetch):
    return lambda **options: fetch(file="p.tsv.gz", paged=True, starts_with="Entry\t", **options)


def page(rows, total, following=None, release="2024_06"):
    headers = {"X-Total-Results": total, "X-UniProt-Release": release, "Content-Encoding": "gzip"}
    if following:
        headers["Link"] = f'<{following}>; rel="next"'
    return 200, headers, gzip.compress(HEADER + rows)


def test_a_file_is_fetched_once(fetch, server):
    server.replies = [(200, {}, BODY)]
    assert fetch().read_bytes() == BODY
    assert read_receipt(fetch()).origin == f"{server.url}/data"
    assert len(server.paths) == 1


def test_a_damaged_copy_is_fetched_again(fetch, server):
    server.replies = [(200, {}, BODY)] * 2
    fetch().write_bytes(BODY.replace(b"A", b"T"))
    assert fetch().read_bytes() == BODY


def test_passing_faults_are_retried(fetch, server, pauses):
    cut_short = (200, {"Content-Length": len(BODY)}, BODY[:100])
    server.replies = [(503, {}, b""), (429, {}, b""), cut_short, (200, {}, BODY)]
    assert fetch().read_bytes() == BODY
    assert pauses == [1, 2, 3]


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([(404, {}, b"")], "answered 404"),
        ([(500, {}, b"")] * 4, "answered 500"),
        ([(200, {}, b"<html>Sign in to this network</html>")], "has the digest"),
    ],
)
def test_a_failure_leaves_nothing(fetch, server, folder, replies, message):
    server.replies = list(replies)
    with pytest.raises(DataError, match=message):
        fetch()
    assert len(server.paths) == len(replies)
    assert not list(folder.iterdir())


def test_without_a_network_the_message_is_quick_and_says_what_to_do(fetch, pauses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(DataError, match=r"example: cannot reach.*SPLICEWISE_MIRROR.*make demo"):
            fetch(url=f"http://127.0.0.1:{closed.getsockname()[1]}/data")
    assert sum(pauses) < 10


def test_uniprot_pages_are_joined(fetch_pages, server, pauses):
    second = "/search?fields=accession,sequence&cursor=abc&size=2"
    server.replies = [
        page(b"P1\tMA\nP2\tMC\n", 3, server.url + second),
        (502, {}, b""),
        (429, {"Retry-After": 7}, b""),
        (200, {"Content-Length": 100}, HEADER),
        page(b"P3\tMD\n", 3),
    ]
    path = fetch_pages()
    assert gzip.decompress(path.read_bytes()) == HEADER + b"P1\tMA\nP2\tMC\nP3\tMD\n"
    assert server.paths[1:] == [second] * 4
    assert 7 in pauses
    assert read_receipt(path).release == "2024_06"


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (page(b"", 2), "announced 2 proteins but sent 1"),
        (page(b"P2\tMC\n", 2, release="2025_01"), "changed its release"),
    ],
)
def test_inconsistent_uniprot_pages_are_refused(fetch_pages, server, folder, last, message):
    server.replies = [page(b"P1\tMA\n", 2, f"{server.url}/next"), last]
    with pytest.raises(DataError, match=message):
        fetch_pages()
    assert not list(folder.iterdir())


def test_earlier_downloads_serve_as_a_mirror_and_keep_their_release(
    fetch_pages, server, folder, tmp_path
):
    server.replies = [page(b"P1\tMA\n", 1)]
    fetch_pages()
    mirror = folder.rename(tmp_path / "mirror")
    receipt = read_receipt(fetch_pages(mirror=mirror))
    assert (receipt.origin, receipt.release) == ("mirror", "2024_06")


def test_a_mirror_never_falls_back_on_the_network(fetch, server, tmp_path):
    with pytest.raises(DataError, match="example is not in the mirror"):
        fetch(mirror=tmp_path)
    assert not server.paths


def test_truncated_live_data_is_refused(fetch_pages, tmp_path):
    (tmp_path / "p.tsv.gz").write_bytes(gzip.compress(HEADER + BODY)[:-9])
    with pytest.raises(DataError, match="cut short"):
        fetch_pages(mirror=tmp_path)


def test_an_archive_is_checked_by_its_members_in_name_order(fetch, server):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("top/b.seq", BODY[10:])
        archive.writestr("top/README", "not checked")
        archive.writestr("top/a.seq", BODY[:10])
    server.replies = [(200, {}, packed.getvalue())]
    assert fetch(members=r"\.seq$", sha256=DIGEST).read_bytes() == packed.getvalue()


@pytest.mark.parametrize(
    ("fasta", "right"),
    [(b">X\nACGTAC\n", True), (b">chrX\nacg\nTAC\nGGG\n", True), (b">X\nACGTA\n", False)],
)
def test_a_chromosome_is_checked_by_its_first_bases(tmp_path, fasta, right):
    source = Source("x", "x", "", "", md5=hashlib.md5(b"ACGTAC").hexdigest(), bases=6)
    (tmp_path / "x.fa.gz").write_bytes(gzip.compress(fasta))
    assert (content_problem(source, tmp_path / "x.fa.gz") is None) == right


def test_a_download_is_as_readable_as_any_new_file(fetch, server, tmp_path):
    server.replies = [(200, {}, BODY)]
    (tmp_path / "new").touch()
    assert fetch().stat().st_mode == (tmp_path / "new").stat().st_mode


def test_a_read_only_cache_serves_what_it_holds_and_nothing_else(monkeypatch, tmp_path):
    (tmp_path / "held").touch()
    monkeypatch.setenv("SPLICEWISE_CACHE", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("os.access", lambda path, mode: path != tmp_path)  # root may write anywhere
    assert cache_folder(holding="held") == tmp_path
    assert cache_folder(holding="other") == cache_folder() != tmp_path


def test_without_a_usable_home_the_cache_is_temporary(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    for variable in ("SPLICEWISE_CACHE", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "file"))
    assert cache_folder().is_dir()


@pytest.mark.parametrize("name", sorted(all_sources().keys() - {"swissprot", "uniref50"}))
def test_the_mirror_matches_the_source_list(mirror, name):
    source = all_sources()[name]
    assert content_problem(source, mirror / source.file) is None
