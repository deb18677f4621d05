import csv
import re
import threading
from pathlib import Path

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect

from splicewise.web.app import STATIC, create_app
from splicewise.web.server import address_of, listen

PATIENCE = 180  # seconds; the first use of a model may have to compile it
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 900}},
    "phone": {"viewport": {"width": 360, "height": 700}, "has_touch": True},
}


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
def genbank():
    """`genbank(bases)` is a whole entry as NCBI lays it out."""
    head = (Path(__file__).parent / "genbank_head.txt").read_text()

    def entry(bases, name="NC_000023"):
        blocks = re.findall(".{1,10}", bases.lower())
        lines = [f"{10 * i + 1:9} {' '.join(blocks[i : i + 6])}" for i in range(0, len(blocks), 6)]
        return "\n".join(
            [head.format(name=name, size=len(bases)) + "ORIGIN      ", *lines, "//\n\n"]
        )

    return entry


@pytest.fixture(params=SCREENS)
def screen(request):
    return SCREENS[request.param]


@pytest.fixture
def page(chromium, client, screen):
    """A fresh page. A script error or a request to another host fails the test."""
    expect.set_options(timeout=1000 * PATIENCE)
    address, faults = str(client.base_url), []
    with chromium.new_context(base_url=address, **screen) as context:
        context.set_default_timeout(1000 * PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: address in sent.url or faults.append(sent.url))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


class View:
    """One view of the page: its locator, and the things that a user does there."""

    def __init__(self, page, name):
        self._locator = page.locator(f"[data-view={name}]")

    def __getattr__(self, name):
        return getattr(self._locator, name)

    def settle(self):
        expect(self.locator(".results[aria-busy=false]")).to_be_attached()
        expect(self.locator("[aria-busy=true]")).to_have_count(0)

    def press(self, name):
        self.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def example(self):
        with self.page.expect_request("**/api/*"):
            self.get_by_role("button", name="Example").click()
        self.settle()

    def upload(self, content, name="upload.fa"):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.locator("[type=file]").first.set_input_files(file)

    def rows(self):
        """The cells of the table's page, with numbers as the command line writes them."""
        rows = self.locator("tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )
        return [[c.replace("\N{MINUS SIGN}", "-").replace(",", "") for c in row] for row in rows]

    def download(self, format):
        with self.page.expect_download() as download:
            self.get_by_role("button", name=f"Download {format.upper()}").click()
        assert re.fullmatch(rf"splicewise-[a-z]+\.{format}", download.value.suggested_filename)
        return download.value.path().read_text()


@pytest.fixture
def visit(page):
    """`visit("sites")` goes to that view."""

    def go(name):
        page.goto(f"/#{name}")
        return View(page, name)

    return go
