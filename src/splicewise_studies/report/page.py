"""The studies' sections, assembled into one self-contained HTML file.

Snakemake itself calls this after a failed run, so it needs only Snakemake's own dependencies.
"""

import base64
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from splicewise_studies.workflow.provenance import summarise
from splicewise_studies.workflow.settings import STUDIES, run_name, show_setting

MEDIA_TYPES = {".png": "image/png", ".pdf": "application/pdf", ".tsv": "text/tab-separated-values"}
NUMBER = re.compile(r"[<>≤≥~]? ?[-+]?\d[\d.,]*(e[-+]?\d+)?%?( ?(±|\(|\[|to ).*)?|NA|")
LONG_CELL = 24


def write_page(
    target: str | Path,
    sections: Mapping[str, str],
    config: Mapping[str, Any],
    changes: Mapping[str, Sequence[Any]],
    versions: Mapping[str, str],
    unfinished: Sequence[str] = (),
    errors: Sequence[str] = (),
) -> dict[str, Any]:
    """Write the report of `sections` (study: its section.json), and return its provenance.

    A study's sweep goes by the name STUDY_sweep. `changes` has the default and the value of each
    setting that differs. After a failure, `unfinished` names the studies that are missing.
    """
    provenance = summarise(list(sections.values()))
    provenance["versions"] = dict(versions) | provenance["versions"]
    shown = {*sections, *unfinished}
    left_out = [study for study in STUDIES if study not in shown]
    provenance["config"] = {key: value for key, value in config.items() if key not in left_out}
    numbers: Counter[str] = Counter()
    loaded = [_load(name, Path(path), numbers) for name, path in sections.items()]
    render(
        "report.html",
        target,
        name=run_name(config),
        studies=[section for section in loaded if section["name"] in STUDIES],
        sweeps=[section for section in loaded if section["name"] not in STUDIES],
        changes={
            key: change for key, change in changes.items() if not key.startswith((*left_out,))
        },
        unfinished=unfinished,
        errors=errors,
        left_out=left_out,
        demo=config["data"] == "bundled",
        provenance=provenance,
        settings=yaml.safe_dump(provenance["config"], sort_keys=False, default_flow_style=None),
    )
    return provenance


def render(template: str, target: str | Path, **values: Any) -> None:
    """Write a page whole or not at all."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["setting"] = show_setting
    values |= {"stylesheet": "report.css", "date": date.today().isoformat()}
    partial = Path(target).with_name(f".partial-{Path(target).name}")
    try:
        partial.write_text(templates.get_template(template).render(values), encoding="utf-8")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _load(name: str, path: Path, numbers: Counter[str]) -> dict[str, Any]:
    """A section in parts under their headings, with its files embedded and numbered."""
    section = json.loads(path.read_bytes()) | {"name": name}
    parts: list[dict[str, Any]] = [{"heading": None, "blocks": []}]
    for block in section["blocks"]:
        if block["kind"] == "heading":
            parts.append({"heading": block["text"], "blocks": []})
            continue
        parts[-1]["blocks"].append(block)
        if "file" in block:
            letter = name[0].upper() if name in STUDIES else "S"
            file, series = path.parent / block["file"], f"{block['kind'].title()} {letter}"
            numbers[series] += 1
            block["number"] = f"{series}{numbers[series]}"
            block["id"] = f"{name}-{block['kind']}-{file.stem}"
            block["embedded"] = _embed(file)
        if block["kind"] == "figure":
            block["pdf"] = _embed(file.with_suffix(".pdf"))
        if block["kind"] == "table":
            columns = range(len(block["columns"]))
            block["styles"] = [_style([row[i] for row in block["rows"]]) for i in columns]
    return section | {"parts": parts}


def _embed(file: Path) -> str:
    return f"data:{MEDIA_TYPES[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"


def _style(cells: list[str]) -> str:
    if all(map(NUMBER.fullmatch, cells)):
        return "number"
    return "prose" if any(len(cell) > LONG_CELL for cell in cells) else "word"
