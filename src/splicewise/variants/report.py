"""A run as one web page that needs no other file: pictures of the likeliest rows, and a table."""

import base64
import hashlib
from html import escape
from importlib.metadata import version
from importlib.resources import files
from io import BytesIO
from pathlib import PurePath
from string import Template
from typing import BinaryIO

import polars as pl

from splicewise.variants import card, picture
from splicewise.variants.output import rounded
from splicewise.variants.scene import Scene
from splicewise.variants.shortlist import Shortlist

MOST_PICTURES = 10
LONGEST_CELL = 1000  # letters; an allele may have a million
_FIRST = ["verdict", "score", "id", "gene", "transcript", "hgvs", "consequence", "summary"]
_ESCAPES = {letter: escape(letter) for letter in "&<>\"'"}


def write_report(shortlist: Shortlist, output: BinaryIO) -> None:
    run, scorer = shortlist.run, shortlist.run.scorer
    script, page = (
        files(__package__).joinpath(f"report.{suffix}").read_text("utf-8")
        for suffix in ("js", "html")
    )
    sources = {"Input": run.source.name, "Genome": scorer.genome.name, "Model": scorer.model.name}
    if scorer.transcripts is not None:
        sources["Annotation"] = scorer.transcripts.source
    # The page may be passed on, and a folder's name can tell more than its owner means to.
    about = "; ".join(f"{name}: {PurePath(source).name}" for name, source in sources.items())
    left_out = shortlist.seen - len(shortlist.rows)
    scenes = shortlist.scenes(MOST_PICTURES) if shortlist.scored else []
    text = Template(page).substitute(
        summary=escape(f"{run.summary}."),
        about=escape(f"{about}. Made by Splicewise {version('splicewise')}."),
        left_out=f"This page has the {len(shortlist.rows):,} rows with the highest scores. "
        f"The other {left_out:,} are only in the command's table."
        if left_out
        else "",
        table=_table(shortlist, len(scenes)) if shortlist.seen else "",
        pictures="\n".join(_figure(number, scene) for number, scene in enumerate(scenes, 1)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    output.write(text.encode(errors="replace"))


def _figure(number: int, scene: Scene) -> str:
    image, answer = BytesIO(), scene.answer
    picture.save([scene], image, "svg")
    words = escape(f"{card.title(answer)}. {card.verdict(answer)}. {answer['summary']}")
    source = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    caption = f'<figcaption>Rank {number}. <a href="#top">Back to the table</a></figcaption>'
    return f'<figure id="picture-{number}">{caption}<img alt="{words}" src="{source}"></figure>'


def _table(shortlist: Shortlist, pictures: int) -> str:
    """The answer comes first, then the user's own columns, and then the rest."""
    rows, ours = rounded(shortlist.rows), shortlist.run.names
    own = [name for name in rows.columns if name not in ours]
    names = [*_FIRST[:3], *own, *_FIRST[3:], *(name for name in ours if name not in _FIRST)]
    rank = pl.int_range(1, pl.len() + 1)
    link = pl.format('<a href="#picture-{}">{} (picture)</a>', rank, rank)
    cells = [pl.format("<td>{}</td>", pl.when(rank <= pictures).then(link).otherwise(rank))]
    headers = ['<th aria-sort="ascending" data-number><button>rank</button></th>']
    for name in names:
        text = pl.nth(rows.get_column_index(name)).cast(pl.String).fill_null("")
        cut = text.str.head(LONGEST_CELL) + "\N{HORIZONTAL ELLIPSIS}"
        text = pl.when(text.str.len_chars() > LONGEST_CELL).then(cut).otherwise(text)
        opening = f'<td class="{name}">' if name in ("verdict", "summary") else "<td>"
        cells.append(pl.format(opening + "{}</td>", text.str.replace_many(_ESCAPES)))
        number = " data-number" if rows[name].dtype.is_numeric() else ""
        headers.append(f"<th{number}><button>{escape(name)}</button></th>")
    kind = pl.col("verdict").fill_null("unscored")
    lines = rows.select(pl.format('<tr class="{}">{}</tr>', kind, pl.concat_str(cells)))
    body = lines.to_series().str.join("\n").item()
    return f"<table><thead><tr>{''.join(headers)}</tr></thead><tbody>\n{body}\n</tbody></table>"
