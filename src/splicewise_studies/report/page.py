"""The studies' sections, assembled into one self-contained HTML file.

Snakemake itself calls this after a failed run, so it needs only Snakemake's own dependencies.
"""

import base64
import json
import os
import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from splicewise_studies.workflow.config import STUDIES
from splicewise_studies.workflow.provenance import summarise

MEDIA_TYPES = {".png": "image/png", ".pdf": "application/pdf", ".tsv": "text/tab-separated-values"}
NUMBER = re.compile(r"[<>≤≥~]? ?[-+]?\d[\d.,]*(e[-+]?\d+)?%?( ?(±|\(|\[|to ).*)?|NA|")
LONG_CELL = 36


def write_page(
    target: str | Path,
    sections: Mapping[str, str],
    config: Mapping[str, Any],
    logs: Path,
    versions: Mapping[str, str],
    failed: Mapping[str, list[str]] | None = None,
) -> dict[str, Any]:
    """Write the report of `sections` (study: its section.json), and return its provenance.

    `failed` names the studies that did not finish, each with its error messages.
    """
    target = Path(target)
    provenance = summarise(sections.values(), logs)
    provenance["versions"] = dict(versions) | provenance["versions"]
    shown = {*sections, *(failed or {})}
    settings = {key: value for key, value in config.items() if key in shown or key not in STUDIES}
    provenance["config"] = settings

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    html = templates.get_template("report.html").render(
        stylesheet="report.css",
        studies=[_load(study, Path(path), target) for study, path in sections.items()],
        failed=failed or {},
        left_out=[study for study in STUDIES if study not in shown],
        demo=config["data"] == "bundled",
        date=date.today().isoformat(),
        provenance=provenance,
        settings=yaml.safe_dump(settings, sort_keys=False, default_flow_style=None),
    )
    partial = target.with_name(f".partial-{target.name}")
    try:
        partial.write_text(html, encoding="utf-8")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return provenance


def _load(study: str, path: Path, page: Path) -> dict[str, Any]:
    """A section with what the template needs: anchors, embedded files and column styles."""
    section = json.loads(path.read_bytes()) | {"name": study}
    for number, block in enumerate(section["blocks"]):
        block["id"] = f"{study}-{number}"
        if "file" in block:
            file = path.parent / block["file"]
            block["id"] = f"{study}-{block['kind']}-{file.stem}"
            block["path"] = os.path.relpath(file, page.parent)
            block["embedded"] = _embed(file)
        if block["kind"] == "figure":
            block["pdf"] = _embed(file.with_suffix(".pdf"))
        if block["kind"] == "table":
            columns = range(len(block["columns"]))
            block["styles"] = [_style([row[i] for row in block["rows"]]) for i in columns]
    return section


def _embed(file: Path) -> str:
    return f"data:{MEDIA_TYPES[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"


def _style(cells: list[str]) -> str:
    if any(len(cell) > LONG_CELL for cell in cells):
        return "prose"
    return "number" if all(map(NUMBER.fullmatch, cells)) else "word"
