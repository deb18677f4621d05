"""Models side by side on genes that they were not trained on."""

import pandas as pd
from matplotlib.figure import Figure

from splicewise.genome.motifs import SITES
from splicewise_studies.common.claims import LEVEL, fisher_p, show_p
from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import BLUE, GREEN, ORANGE, PURPLE, new_figure

_COLOURS = {"published": ORANGE, "learned": BLUE, "tree": BLUE, "maxent": PURPLE, "context": GREEN}


def _trade_off_figure(curves: pd.DataFrame, points: pd.DataFrame) -> Figure:
    figure, panels = new_figure(1, 2, height=3.2, sharey=True)
    for axes, site in zip(panels, SITES, strict=True):
        for model, curve in curves[curves["site"] == site].groupby("model", sort=False):
            colour = _COLOURS[str(model)]
            axes.plot(curve["false_left_share"], curve["real_kept"], color=colour, label=model)
            point = points[(points["site"] == site) & (points["model"] == model)]
            axes.plot(point["false_left_share"], point["real_kept"], "o", color=colour)
        axes.set(xlim=(0, 30), ylim=(70, 100), title=f"{site.capitalize()}s")
        axes.set_xlabel("Proximal false sites left (%)")
    panels[0].set_ylabel("Real sites kept (%)")
    panels[1].legend(loc="lower right")
    return figure


def _p_values(matched: pd.DataFrame, model: str) -> dict[str, float]:
    """Fisher's test of the false sites left. It ignores their pairing, so it is cautious."""
    rows = matched.set_index(["site", "model"]).to_dict("index")
    return {
        site: fisher_p(
            [rows[site, name]["false_left"] for name in (model, "published")],
            [rows[site, name]["false"] for name in (model, "published")],
        )
        for site in SITES
    }


def _against_published(matched: pd.DataFrame, model: str) -> str:
    left = matched.set_index(["site", "model"])["false_left"]
    return " and ".join(
        f"{left[site, model]:,} false {site}s against {left[site, 'published']:,} ({show_p(p)})"
        for site, p in _p_values(matched, model).items()
    )


def add_held_out(section: Section, tables: Tables) -> None:
    section.heading("Learned trees against the published rules")
    matched = tables["held_out"]
    left = matched.pivot_table("false_left", "site", "model")
    certain = pd.Series(_p_values(matched, "learned")) < LEVEL
    sides = set((left["published"] - left["learned"]).clip(-1, 1) * certain)
    verbs = {1: "beat", 0: "cannot be told from", -1: "trail"}
    verb = verbs[sides.pop()] if len(sides) == 1 else "do not always beat"
    section.finding(
        f"**Trees learned here {verb} the published rules.** Keeping as many real sites of the "
        f"test genes, they leave {_against_published(matched, 'learned')}."
    )
    section.figure(
        "held_out",
        _trade_off_figure(tables["curves"], matched),
        "The test genes, with leaves accepted in order of their share of real sites. Dots mark the "
        "published verdicts, and the learned trees where they keep at least as many real sites.",
    )
    section.table("held_out", matched, "The dots of the figure; shares in per cent.", decimals=1)


def add_shipped(section: Section, tables: Tables) -> None:
    section.heading("The shipped models on chr20")
    section.text(
        "These are the models of `splicewise check`, on GENCODE's protein-coding genes of human "
        "chr20. No site of chr20 was in their training. A site is real if any isoform uses it."
    )
    sites = tables["shipped_sites"]
    own = sites[sites["cut_off"] == "own"]
    kept = own.groupby("model")["real_kept"].agg(lambda s: " and ".join(f"{v:.0f}%" for v in s))
    section.finding(
        "**On chr20, `splicewise check --model context` leaves "
        f"{_against_published(own, 'context')}** for the published rules, and keeps "
        f"{kept['context']} of real ones against {kept['published']}."
    )
    section.figure(
        "chr20",
        _trade_off_figure(tables["shipped_curves"], own),
        "Real sites kept against proximal false sites left, as a cut-off on the score moves. Dots "
        "mark the verdicts of `check`, which for site models also weigh the neighbouring sites.",
    )
    section.table(
        "chr20_sites",
        sites.query("model != 'published' or cut_off == 'own'"),
        "Each model's own verdicts, and a cut-off on its score that keeps as many real sites as "
        "the published rules. Shares are in per cent.",
        decimals=1,
    )
    section.table(
        "chr20_check",
        tables["shipped_check"].query("unit == 'exon'").drop(columns="unit"),
        "The shipped finder's predictions in these genes, and what each model removes.",
    )
    section.table(
        "chr20_exons",
        tables["shipped_accuracy"],
        "Exact internal exons (%), with no overlap allowed, after each check.",
        decimals=1,
    )
