"""The study's results in a few sentences."""

from collections.abc import Iterator

import numpy as np

from splicewise_studies.common.claims import LEVEL, listed, show_p
from splicewise_studies.common.results import means
from splicewise_studies.common.uncertainty import Z_95
from splicewise_studies.donors.comparison import METHOD_NAMES, ratio_name
from splicewise_studies.donors.report.beyond import gene_folds, paired_tests
from splicewise_studies.donors.report.run import Run


def findings(run: Run) -> Iterator[str]:
    yield _sae(run)
    if run.as_published:
        yield _table_1(run)
    if run.as_published and 1 in run.settings["ratios"]:
        yield describe_areas(run)
    yield _against_baselines(run)
    yield _across_genes(run)


def _sae(run: Run) -> str:
    areas = means(run.tables["window_areas"], "window")["auc_roc"]
    point = means(run.tables["thresholds"].query("ratio == 1"), "window").loc[run.window]
    return (
        f"**The {sum(run.settings['window'])} bases around the GT identify "
        f"{point['sensitivity']:.0%} of true donors** and reject {point['specificity']:.0%} of "
        f"false ones, at an SAE score of {point['threshold']:.2f} "
        f"(AUC-ROC {areas[run.window]:.3f})."
        + (len(areas) > 1)
        * f" The windows tried range from {areas.min():.3f} to {areas.max():.3f}."
    )


def _table_1(run: Run) -> str:
    counts = means(run.tables["window_areas"], "window")["true"]
    thresholds = means(run.tables["thresholds"].query("ratio == 1"), "window")["threshold"]
    count_gap, threshold_gap = (
        (values - run.printed(f"Table 1: {item}, {window}" for window in values.index)).abs().max()
        for item, values in (("unique true sites", counts), ("threshold", thresholds))
    )
    return (
        f"**SAE's thresholds come within {threshold_gap:.2f} of the paper's** for every published "
        f"window tried, and the numbers of unique true sites within {count_gap:.0f}."
    )


def describe_areas(run: Run) -> str:
    areas = means(run.contenders(run.tables["unique_areas"]).query("ratio == 1"), "method")
    published, errors = (
        np.array(run.printed(f"Table 3: {what} of {METHOD_NAMES[m]}, 1:1" for m in areas.index))
        for what in ("AUC-ROC", "SE of AUC-ROC")
    )
    gaps = areas["auc_roc"] - published
    close = gaps.abs() <= Z_95 * errors
    verdict = "are" if close.all() else "are partly" if close.any() else "are not"
    text = (
        f"**The paper's areas {verdict} reproduced.** AUC-ROC here lies within the paper's 95% "
        f"interval for {close.sum()} of the {len(close)} methods, and differs from the published "
        f"value by {gaps.min():+.3f} to {gaps.max():+.3f}."
    )
    from_gini = (2 * areas["auc_roc"] - 1 - published).abs().max()
    if not close.all() and from_gini < gaps.abs().min():
        text += (
            f" The published values are closer to 2 x AUC - 1, within {from_gini:.3f}, so the "
            "paper may have computed its areas in another way."
        )
    return text


def _against_baselines(run: Run) -> str:
    tests = run.contenders(paired_tests(run))
    ratio = tests["ratio"].max()
    tests = tests[tests["ratio"] == ratio]
    sides = np.sign(tests["lead"]) * (tests["p"] < LEVEL)
    names = tests["method"].map(METHOD_NAMES) + " (" + tests["p"].map(show_p) + ")"
    verdicts = [
        f"{verb} {listed(names[sides == side])}"
        for side, verb in ((-1, "trails"), (0, "cannot be told from"), (1, "beats"))
        if (sides == side).any()
    ]
    return (
        f"**SAE {'; it '.join(verdicts)}** in a paired test on unique sites at "
        f"{ratio_name(ratio)}; P is the median over the draws. "
        f"Its lead in AUC-ROC ranges from {tests['lead'].min():+.4f} to {tests['lead'].max():+.4f}."
        + run.as_published * " The paper has it level with MEM and MDD, and ahead of MM1 and WMM."
        + f" {run.baselines}"
    )


def _across_genes(run: Run) -> str:
    areas = gene_folds(run).query("method == 'maxent'")
    own, pretrained = (areas[areas["model"] == model] for model in ("trained", "pretrained"))
    reached = listed(
        f"{area:.3f} for {site}s" for site, area in zip(own["site"], own["genes"], strict=True)
    )
    text = f"**On unseen genes, our own maximum entropy model reaches an AUC-ROC of {reached}.**"
    if len(pretrained):
        text += f" MaxEntScan's reaches {listed(f'{area:.3f}' for area in pretrained['genes'])}."
    return text
