import csv
import threading

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect

from splicewise.web.app import STATIC, create_app
from splicewise.web.server import address_of, listen

PATIENCE = 180  # seconds; the first use of a model may have to compile it


@pytest.fixture(scope="package")
def start_server():
    """`start_server(...)` runs `create_app(...)` on loopback, and returns a client for it."""
    running = []

    def start(*arguments, **settings):
        listener = listen("127.0.0.1", 0)
        config = uvicorn.Config(create_app(*arguments, **settings), log_config=None, ws="none")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        client = httpx.Client(base_url=address_of(listener), timeout=PATIENCE, trust_env=False)
        running.append((server, thread, client))
        return client

    yield start
    for server, thread, client in running:
        client.close()
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="package")
def client(start_server):
    return start_server()


@pytest.fixture
def ask(client):
    """`ask("sites", sequence=...)` posts a job."""
    return lambda endpoint, **job: client.post(f"/api/{endpoint}", json=job)


@pytest.fixture(scope="package")
def examples():
    return {path.stem: path for path in (STATIC / "examples").iterdir()}


@pytest.fixture
def exon(examples):
    """900 bases, with GATA1's second exon between the junctions 301 and 540."""
    return "".join(examples["exon"].read_text().splitlines()[1:])


@pytest.fixture
def command_rows(run):
    """A command's table, as a dictionary of text for each row."""

    def rows(*arguments, **streams):
        result = run(*arguments, **streams)
        assert result.status == 0, result.err
        return list(csv.DictReader(result.out.splitlines(), delimiter="\t"))

    return rows


@pytest.fixture
def page(chromium, client):
    """A fresh page. A script error or a request to another host fails the test."""
    expect.set_options(timeout=1000 * PATIENCE)
    address, faults = str(client.base_url), []
    with chromium.new_context(base_url=address, viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(1000 * PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: address in sent.url or faults.append(sent.url))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults
