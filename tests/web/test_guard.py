import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from splicewise.web.server import listen

JOB = {"sequence": "ACGT"}


@pytest.fixture(scope="module")
def small(start_server):
    return start_server(max_bases=100, hosts=["Lab.example:8000"])


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("lab.example:443", 200),
        ("other.example", 400),
        ("localhost.other.example", 400),
        ("127.0.0.1.other.example", 400),
        ("other.example@localhost", 400),
    ],
)
def test_only_its_own_names_are_answered(small, host, status):
    assert small.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_other_sites_cannot_post(small, headers, status):
    assert small.post("/api/sequences", json=JOB, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [("Content-Length", "2000000", 413), ("Transfer-Encoding", "chunked", 411)],
)
def test_size_is_judged_before_the_body_arrives(small, header, value, status):
    with closing(HTTPConnection("127.0.0.1", small.base_url.port, timeout=30)) as connection:
        connection.request("POST", "/api/sites", None, {header: value})
        assert connection.getresponse().status == status


def test_the_limit_counts_bases(small):
    def send(bases):
        return small.post("/api/sites", json={"sequence": ">a long header\n" + "1 A\n" * bases})

    assert send(100).status_code == 200
    assert send(101).status_code == 413
    assert "101 bases or residues, and the limit is 100" in send(101).json()["error"]


@pytest.mark.parametrize("body", [b"", b">a\nACGT", b"[]", b'{"sequence": "\\ud800"}', b"\xff"])
def test_a_malformed_body_gets_a_message(small, body):
    reply = small.post("/api/sites", content=body, headers={"Content-Type": "application/json"})
    assert reply.is_client_error
    assert reply.json()["error"]


def test_the_browser_is_told_to_load_nothing_else(small):
    assert "default-src 'self'" in small.get("/").headers["content-security-policy"]
    assert small.get("/docs").status_code == small.get("/%2e%2e/app.py").status_code == 404


def test_a_port_in_use_is_a_plain_error(run):
    with listen("127.0.0.1", 0) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert result.status == 2
    assert "try another --port" in result.err


def test_serve_listens_on_loopback_and_stops_quietly():
    command = [sys.executable, "-m", "splicewise", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[3]
            assert address.startswith("http://127.0.0.1:")
            assert "Splicewise" in httpx.get(address, timeout=120, trust_env=False).text
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.stderr.read() == ""
