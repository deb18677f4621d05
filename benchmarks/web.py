"""Times the web server on loopback: each job, the page with many rows, and a minute under load.

python benchmarks/web.py [jobs] [page] [load]
"""

import argparse
import json
import lzma
import re
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from timing import print_table

from splicewise import compare_sequences
from splicewise.exons.check import check_boundaries
from splicewise.exons.predict import find_exons
from splicewise.factors.predict import predict_factors
from splicewise.formats.dna import decode, encode
from splicewise.genome.sequence import Genome
from splicewise.sites.explain import explain_site
from splicewise.sites.models.registry import load_model
from splicewise.sites.scan import scan

DEMO = Path(__file__).parents[1] / "resources/demo"
CLIENTS, SECONDS = 20, 60


def dna(size: int) -> str:
    """The bundled chrX pieces end to end, repeated if they are too few."""
    genome = Genome(DEMO / "chrX_excerpt.fa.gz")
    bases = "".join(decode(genome.fetch(name)) for name in genome.lengths)
    return (bases * (size // len(bases) + 1))[:size]


def proteins(count: int) -> str:
    lines = lzma.decompress((DEMO / "human_proteins.tsv.xz").read_bytes()).decode().splitlines()
    return "".join(f">{line.split()[0]}\n{line.split()[-1]}\n" for line in lines[1 : count + 1])


def mutant(bases: str) -> str:
    return bases[: len(bases) // 2] + bases[len(bases) // 2 + 30 :]


@contextmanager
def server() -> Iterator[tuple[int, int]]:
    """The port and the process number of a server of our own."""
    command = [sys.executable, "-m", "splicewise", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = urlsplit(process.stderr.readline().split()[3]).port
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr]).start()
            yield port, process.pid
        finally:
            process.terminate()


def poster(port: int) -> Callable[[str, dict], bytes]:
    """Posts jobs over one connection, and raises unless they succeed."""
    connection = HTTPConnection("127.0.0.1", port, timeout=300)

    def post(endpoint: str, job: dict) -> bytes:
        headers = {"Content-Type": "application/json"}
        connection.request("POST", f"/api/{endpoint}", json.dumps(job).encode(), headers)
        reply = connection.getresponse()
        body = reply.read()
        if reply.status != 200:
            raise OSError(f"{endpoint}: status {reply.status}")
        return body

    return post


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def peak_mb(pid: int) -> int:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def time_jobs(port: int) -> None:
    """Each endpoint beside the library's call with a loaded model: the best of some turns."""
    model, deep, rows = load_model("context"), load_model("deep"), []
    for size, turns in ((100_000, 9), (1_000_000, 5), (10_000_000, 2)):
        bases, peptides = dna(size), proteins(size // 2000)
        raw, edited, cut = bases.encode(), mutant(bases), bases.index("AGGTGAG", 1000) + 2
        bed, place = f"sequence {cut - 99} {cut} x 0 +".encode(), {"junction": cut, "site": "donor"}
        jobs = [
            ("sites", {}, partial(scan, raw, model)),
            ("sites", {"model": "maxent"}, partial(scan, raw, load_model("maxent"))),
            ("explain", place, partial(explain_site, encode(raw), cut, "donor", "+", model)),
            ("check", place, partial(check_boundaries, raw, bed, model)),
            ("exons", {}, partial(find_exons, raw, model)),
            ("mutation", {"edited": edited}, partial(compare_sequences, bases, edited, deep)),
            ("factors", {"sequence": peptides}, partial(predict_factors, peptides.encode())),
        ]
        for endpoint, job, call in jobs:
            call()
            times = [
                (
                    milliseconds(call),
                    milliseconds(partial(poster(port), endpoint, {"sequence": bases} | job)),
                )
                for _ in range(turns)
            ]
            library, api = map(min, zip(*times, strict=True))
            given = f"{size // 2000:,} proteins" if endpoint == "factors" else f"{size / 1e6:g} Mb"
            name = f"{endpoint} {job.get('model', '')}".strip()
            rows.append({"job": name, "input": given, "library ms": library, "API ms": api})
    lookup = partial(poster(port), "variant", {"variants": "TSC2:c.976-15G>A"})
    rows.append(
        {"job": "variant, with its picture", "API ms": min(map(milliseconds, [lookup] * 9))}
    )
    print_table(sorted(rows, key=lambda row: row["job"]))


def time_page(port: int) -> None:
    """How long each action keeps the page's thread busy, layout included."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        page.goto(f"http://127.0.0.1:{port}/#sites")
        session, view = page.context.new_cdp_session(page), page.locator("[data-view=sites]")
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        def cost(selector: str) -> int:
            before = busy()
            view.locator(selector).dispatch_event("click")
            view.locator(".why[aria-busy=false]").wait_for()
            view.locator(".results[aria-busy=false]").wait_for()
            return round(busy() - before)

        actions = {
            "show": ".primary",
            "sort": "th:nth-child(6) button",
            "next page": ".pager button:last-child",
            "choose a row": "tbody tr:nth-child(5)",
            "zoom": "[aria-label='Zoom in']",
        }
        view.get_by_label("Model").select_option("maxent")
        rows = []
        for size in (2_000_000, 10_000_000):
            file = {"name": "dna.fa", "mimeType": "text/plain", "buffer": dna(size).encode()}
            view.locator("[type=file]").set_input_files(file)
            costs = {f"{name} ms": cost(selector) for name, selector in actions.items()}
            rows.append({"result": view.locator("h2").inner_text(), **costs})
    print_table(rows)


def time_load(port: int) -> None:
    """Clients ask without pause, while one more scans 10 Mb again and again."""
    bases, large = dna(10_000), [("sites", {"sequence": dna(10_000_000)})]
    place = {"sequence": bases, "junction": bases.index("GT", 1000), "site": "donor"}
    small = [
        ("sites", {"sequence": bases}),
        ("explain", place),
        ("check", place),
        ("exons", {"sequence": bases}),
        ("mutation", {"sequence": bases, "edited": mutant(bases)}),
        ("factors", {"sequence": proteins(5)}),
    ]
    expected = {id(job): poster(port)(*job) for job in small + large}
    errors: Counter[str] = Counter()
    end = time.monotonic() + SECONDS

    def client(jobs: list[tuple[str, dict]]) -> list[float]:
        post, waits = poster(port), []
        while time.monotonic() < end:
            job, start = jobs[len(waits) % len(jobs)], time.perf_counter()
            try:
                if post(*job) != expected[id(job)]:
                    errors[f"{job[0]}: another result than when alone"] += 1
            except OSError as error:
                errors[str(error)] += 1
                post = poster(port)
            waits.append(time.perf_counter() - start)
        return waits

    turns = [small[i % len(small) :] + small[: i % len(small)] for i in range(CLIENTS)]
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        slow, *quick = pool.map(client, [large, *turns])
    groups = {f"{CLIENTS}, all jobs": [wait for waits in quick for wait in waits], "1, 10 Mb": slow}
    print_table(
        [
            {
                "clients": name,
                "requests": len(w),
                "median s": statistics.median(w),
                "worst s": max(w),
            }
            for name, w in groups.items()
        ]
    )
    print(f"Errors: {dict(errors) or 0}")
    if errors:
        raise SystemExit(1)


def main() -> None:
    parts = {"jobs": time_jobs, "page": time_page, "load": time_load}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    for part in parser.parse_args().parts or parts:
        with server() as (port, pid):
            parts[part](port)
            print(f"The server's peak memory: {peak_mb(pid)} MB\n")


if __name__ == "__main__":
    main()
