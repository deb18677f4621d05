"""The study's results in a few sentences."""

from collections.abc import Iterator

import numpy as np

from splicewise_studies.common.results import means
from splicewise_studies.donors.comparison import METHOD_NAMES, ratio_name
from splicewise_studies.donors.report.beyond import LEVEL, gene_folds, paired_tests
from splicewise_studies.donors.report.run import Run, listed


def findings(run: Run) -> Iterator[str]:
    yield _sae(run)
    if run.as_published:
        yield _table_1(run)
    if run.as_published and 1 in run.settings["ratios"]:
        yield _areas(run)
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


def _areas(run: Run) -> str:
    areas = means(run.contenders(run.tables["unique_areas"]).query("ratio == 1"), "method")
    items = (f"Table 3: AUC-ROC of {METHOD_NAMES[method]}, 1:1" for method in areas.index)
    gaps = areas["auc_roc"] - run.printed(items)
    rest = (gaps - (1 - areas["auc_roc"])).abs().max()
    return (
        f"**The paper's areas are not reproduced.** For the five methods, AUC-ROC here differs "
        f"from the published value by {gaps.min():+.3f} to {gaps.max():+.3f}. The published values "
        f"lie within {rest:.3f} of 2 x AUC - 1."
    )


def _against_baselines(run: Run) -> str:
    tests = run.contenders(paired_tests(run))
    ratio = tests["ratio"].max()
    tests = tests[tests["ratio"] == ratio]
    sides = np.sign(tests["lead"]) * (tests["p"] < LEVEL)
    verdicts = [
        f"{verb} {listed(tests['method'][sides == side].map(METHOD_NAMES))}"
        for side, verb in ((-1, "trails"), (0, "cannot be told from"), (1, "beats"))
        if (sides == side).any()
    ]
    return (
        f"**SAE {'; it '.join(verdicts)}** in a paired test on unique sites at "
        f"{ratio_name(ratio)}. "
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
