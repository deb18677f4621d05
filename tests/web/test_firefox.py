"""The main jobs in Firefox, by WebDriver BiDi: Playwright cannot drive a stock Firefox."""

import json
import os
import re
import shutil
import subprocess
import time
from urllib.parse import urlencode

import pytest
from Bio import bgzf
from websockets.sync.client import connect

PATIENCE = 180  # seconds
CONTROL, BACKSPACE = "\ue009", "\ue003"
# No updates, telemetry or other traffic of its own. The server's address needs no name look-up.
QUIET = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}


def wait_for(find, what):
    end = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < end, f"waited in vain for {what}"
        time.sleep(0.2)
    return found


class Tab:
    """Selectors are looked up in the view that is shown."""

    def __init__(self, socket, address, downloads):
        self.socket, self.address, self.downloads = socket, address, downloads
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(PATIENCE))
        assert reply["type"] == "success", reply
        return reply["result"]

    def command(self, method, **params):
        return self.send(method, context=self.context, **params)

    def evaluate(self, expression):
        target = {"context": self.context}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return reply["result"]

    def all(self, selector):
        return f"[...document.querySelectorAll({json.dumps(f'section:not([hidden]) {selector}')})]"

    def texts(self, selector):
        """Once there are any, and the page is at rest."""
        found = f"{self.all('[aria-busy=true]')}.length ? [] : {self.all(selector)}"
        script = f"({found}).map(each => each.innerText)"
        return [
            each["value"] for each in wait_for(lambda: self.evaluate(script)["value"], selector)
        ]

    def element(self, selector):
        self.texts(selector)
        script = f"(e => (e.scrollIntoView({{block: 'center'}}), e))({self.all(selector)}[0])"
        return {"sharedId": self.evaluate(script)["sharedId"]}

    def act(self, kind, *actions):
        self.command(
            "input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def click(self, selector):
        origin = {"type": "element", "element": self.element(selector)}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self.act(
            "pointer", move, *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        )

    def press(self, *chords):
        for keys in chords:
            self.act(
                "key", *({"type": f"key{way}", "value": k} for way in ("Down", "Up") for k in keys)
            )

    def visit(self, name):
        self.command("browsingContext.navigate", url=f"{self.address}#{name}", wait="complete")
        shown = f"document.querySelector('[data-view={name}]')?.hidden === false"
        wait_for(lambda: self.evaluate(shown)["value"], name)


@pytest.fixture(scope="module")
def tab(client, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs firefox-esr on PATH")
    profile, downloads = map(tmp_path_factory.mktemp, ("profile", "downloads"))
    settings = QUIET | {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    settings["browser.download.alwaysOpenPanel"] = False
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0", "about:blank"]
    log, environment = profile / "log", os.environ | {"HOME": str(profile)}
    with (
        log.open("w") as stream,
        subprocess.Popen(command, stdout=stream, stderr=stream, env=environment) as firefox,
    ):
        try:
            port = wait_for(lambda: re.search(r"ws://127.0.0.1:(\d+)", log.read_text()), "Firefox")
            with connect(f"ws://127.0.0.1:{port[1]}/session", proxy=None) as socket:
                yield Tab(socket, str(client.base_url), downloads)
        finally:
            firefox.terminate()


@pytest.mark.parametrize("width", [1280, 360])
def test_every_example_runs_and_fits(tab, command_rows, examples, width):
    headings = {
        "sites": f"{len(command_rows('scan', examples['genes'])):,} sites in 10,000 bases",
        "check": "This acceptor looks false",
        "exons": f"{len(command_rows('exons', examples['genes']))} exons",
        "mutation": "weakened or lost",
        "factors": "7 proteins",
    }
    tab.command("browsingContext.setViewport", viewport={"width": width, "height": 800})
    for name, heading in headings.items():
        tab.visit(name)
        tab.click(".example")
        wait_for(lambda: heading in tab.texts(".result-heading h2")[0], heading)  # noqa: B023
        boxes = f"[document.documentElement, ...{tab.all('.scroller')}]"
        assert not tab.evaluate(f"{boxes}.some(box => box.scrollWidth > box.clientWidth)")["value"]


def test_a_genbank_entry_goes_from_a_bgzip_file_to_a_download(tab, run, genbank, exon, tmp_path):
    with bgzf.BgzfWriter(tmp_path / "entry.gb.gz") as packed:
        packed.write(genbank(exon).encode())
    tab.visit("sites")
    files = [str(tmp_path / "entry.gb.gz")]
    tab.command("input.setFiles", element=tab.element("[type=file]"), files=files)
    tab.click(".primary")
    assert tab.texts("h2")[0].endswith("in 900 bases")
    tab.click("[aria-label='Download BED']")
    saved = tab.downloads / "splicewise-sites.bed"
    expected = run("scan", "-", "--format", "bed", stdin=f">NC_000023\n{exon}").out
    assert wait_for(lambda: saved.exists() and saved.read_text(), saved) == expected


def test_edits_can_be_typed_and_outlive_a_reload(tab):
    tab.visit("mutation")
    tab.click(".example")
    wait_for(lambda: tab.evaluate("document.activeElement.matches('.results')")["value"], "results")
    tab.click("[data-base='543']")
    tab.press(*"cct", BACKSPACE, CONTROL + "z")
    assert [chip.split()[0] for chip in tab.texts(".edits button")] == [
        "540G>C",
        "543_545delinsCCT",
    ]
    before = tab.texts(":is(.edits button, td)")
    tab.command("browsingContext.reload", wait="complete")
    assert tab.texts(":is(.edits button, td)") == before


@pytest.mark.parametrize("width", [1280, 360])
def test_a_link_looks_a_variant_up(tab, command_rows, tsc2, width):
    name = f"TSC2:c.848+1G>{'A' if width > 1000 else 'C'}"
    (row,) = command_rows("variants", name, "-g", tsc2[0], "-a", tsc2[1])
    tab.command("browsingContext.setViewport", viewport={"width": width, "height": 800})
    link = f"{tab.address}#variant?{urlencode({'name': name})}"
    tab.command("browsingContext.navigate", url=link, wait="complete")
    wait_for(lambda: tab.texts("h2") == [name], name)
    assert tab.texts(".sentence") == [row["summary"]]
    assert wait_for(lambda: tab.evaluate(f"{tab.all('.picture')}[0].naturalWidth")["value"], "it")
    # Its paper would be black if the page's security policy kept the picture's own styles from it.
    corner = f"""(paper => {{
        paper.drawImage({tab.all(".picture")}[0], 0, 0);
        return String(paper.getImageData(2, 2, 1, 1).data);
    }})(document.createElement("canvas").getContext("2d"))"""
    assert tab.evaluate(corner)["value"] == "255,255,255,255"
    page = "document.documentElement"
    assert tab.evaluate(f"{page}.scrollWidth <= {page}.clientWidth")["value"]
    saved = tab.downloads / "splicewise-variant.svg"
    saved.unlink(missing_ok=True)
    tab.click("[aria-label='Download SVG']")
    assert wait_for(lambda: saved.exists() and "</svg>" in saved.read_text(), saved)
