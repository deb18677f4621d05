"""The paper's headline claims, judged at the run's largest ratio, where tests are sharpest."""

import pandas as pd

from splicewise_studies.common.claims import DEMO, LEVEL, listed, show_p
from splicewise_studies.common.results import means
from splicewise_studies.common.uncertainty import Z_95
from splicewise_studies.donors.comparison import METHOD_NAMES, ratio_name
from splicewise_studies.donors.report.beyond import paired_tests
from splicewise_studies.donors.report.run import Run
from splicewise_studies.report.section import Measure, Section

EQUALS = ("maxent", "mdd")


def add_claims(section: Section, run: Run, paper: pd.DataFrame) -> None:
    ratio = max(run.settings["ratios"])
    at = ratio_name(ratio)
    draws = run.contenders(run.tables["unique_areas"])
    areas = means(draws[draws["ratio"] == ratio], "method")
    printed = paper.set_index("item")["published"]

    def published(area: str, method: str) -> float | None:
        value = printed.get(f"Table 3: {area} of {METHOD_NAMES[method]}, {at}")
        return None if value is None else float(value)

    sae, *equals = (
        Measure(f"AUC-ROC of {METHOD_NAMES[m]}", areas["auc_roc"][m], published("AUC-ROC", m))
        for m in ("sae", *EQUALS)
    )
    accurate = "Nine bases, scored by SAE, tell real donors from false ones."
    level = "SAE is as accurate as the maximum entropy and MDD models."
    if not run.as_published or sae.published is None:
        reason = "These are not the paper's sites, window and ratios."
        reason = DEMO if run.demo else reason
        section.claim(accurate, [sae], None, reason)
        section.claim(level, [sae, *equals], None, reason)
    else:
        lowest = sae.published - Z_95 * (published("SE of AUC-ROC", "sae") or 0)
        held = bool(sae.found >= lowest)
        test = f"{'At least' if held else 'Below'} {lowest:.3f}, the paper's lower 95% limit."
        section.claim(accurate, [sae], held, test)
        section.claim(level, [sae, *equals], *_is_level(run, ratio))
    section.measure(Measure("AUC-PR of SAE", areas["auc_pr"]["sae"]))
    by_gene = run.tables["gene_areas"].query("site == 'donor' and folds == 'genes'")
    for area, name in (("auc_roc", "AUC-ROC"), ("auc_pr", "AUC-PR")):
        found = by_gene.query("method == 'sae'")[area].mean()
        section.measure(Measure(f"{name} of SAE on unseen genes", found))


def _is_level(run: Run, ratio: float) -> tuple[bool, str]:
    tests = run.contenders(paired_tests(run))
    tests = tests[(tests["ratio"] == ratio) & tests["method"].isin(EQUALS)]
    behind = tests[(tests["lead"] < 0) & (tests["p"] < LEVEL)]
    shown = behind if len(behind) else tests
    names = listed(
        f"{METHOD_NAMES[method]} ({show_p(p)})"
        for method, p in zip(shown["method"], shown["p"], strict=True)
    )
    verb = "trails" if len(behind) else "does not trail"
    return behind.empty, f"In a paired test at {ratio_name(ratio)}, SAE {verb} {names}."
