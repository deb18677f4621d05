"""The report on the proteins and their features: Tables 1 and 3, Figures 1 to 4."""

import numpy as np
import pandas as pd

from splicewise.factors.composition import compositions
from splicewise_studies.factors.report import figures
from splicewise_studies.factors.report.run import Run
from splicewise_studies.factors.selection import compare_dipeptides, domain_matrix
from splicewise_studies.factors.sets import PAPER_SETS
from splicewise_studies.report.section import Section

Values = dict[str, float]


def describe_sets(section: Section, run: Run) -> Values:
    """Write the flow and Table 1, and return the numbers that the paper gives too."""
    study, settings = run.study, run.settings
    train, test = (run.counts(study.rows(role)) for role in ("train", "test"))
    whole, identity = run.redundancy.iloc[0], settings["redundancy"]["identity"]
    sizes = "\n".join(f"{whole[name]:,} {name}" for name in PAPER_SETS)
    split = "{factors:,} factors\n{others:,} others".format
    steps = [
        ("Collect", f"Human proteins\n{sizes}"),
        ("Thin", f"Each set alone,\nto {identity:.0%} identity;\nnegatives halved"),
        ("Describe", "Amino acids\nDipeptides\nSignificant dipeptides\nPSSM\nDomains"),
        ("Learn", f"RBF SVM, grid search,\n{settings['folds']}-fold validation\n{split(**train)}"),
        ("Test", f"Independent set\n{split(**test)}"),
    ]
    section.heading("Proteins")
    section.figure("figure1", figures.flow(steps), "The steps of the study.", "Figure 1")
    section.table(
        "table1",
        run.redundancy,
        "Proteins left at each identity. Where a CD-HIT program ran, the last columns show how "
        "many of the three sets its rule keeps when applied to the MMseqs2 search, and the share "
        "of proteins that both keep or both drop.",
        "Table 1",
        decimals={"identity": 2},
    )
    values = {
        f"Table 1: {name} proteins at {row['identity']:.0%} identity": row[name]
        for row in run.redundancy.to_dict("records")
        for name in PAPER_SETS
    }
    return values | {
        "Split: training negatives": train["others"],
        "Split: test negatives": test["others"],
    }


def describe_features(section: Section, run: Run) -> Values:
    """Write what sets the training factors apart."""
    train = run.study.rows("train")
    proteins, labels = run.study.proteins.iloc[train], run.study.labels[train]
    amino_acids, dipeptides = compositions(proteins["sequence"].tolist())
    tested = compare_dipeptides(dipeptides, labels, run.settings["selection"]["dipeptide_p_value"])
    significant = int(tested["significant"].sum())
    section.heading("Features")
    section.text(
        "These describe the whole training set. The models choose their dipeptides and domains "
        "again within each fold."
    )
    _describe_pssms(section, run)
    caption = "Mean composition of the training proteins, with standard errors."
    section.figure("figure3", figures.composition(amino_acids, labels), caption, "Figure 3")
    caption = (
        "The share of factors that contain each dipeptide, minus the share of other proteins. "
        f"Dots mark the {significant} significant ones."
    )
    section.figure("figure4", figures.dipeptides(tested), caption, "Figure 4")
    caption = "Proteins that contain each dipeptide, and the upper hypergeometric tail."
    ranked = tested.sort_values("p_value", kind="stable")
    section.table("dipeptides", ranked, caption, "File S2", rows_shown=10)
    return {"Text: significant dipeptides": significant} | _describe_domains(section, run)


def _describe_pssms(section: Section, run: Run) -> None:
    row, matrix = run.example_pssm
    protein = run.study.proteins.iloc[row]
    name = protein["gene"] or protein["accession"]
    figure = figures.pssm_steps(name, protein["sequence"], matrix, run.pssm[row])
    section.figure("figure2", figure, "How a PSSM becomes 400 features.", "Figure 2")
    if len(run.without_hits):
        section.table(
            "without_hits",
            run.study.proteins.iloc[run.without_hits][["species", "accession", "gene"]],
            "Proteins without PSI-BLAST hits, whose matrices hold the rows of BLOSUM62.",
            rows_shown=5,
        )


def _describe_domains(section: Section, run: Run) -> Values:
    train, fewest = run.study.rows("train"), run.settings["selection"]["domain_min_factors"]
    matrix, identifiers = domain_matrix(run.study.proteins["domains"])
    labels = run.study.labels[train]
    table = pd.DataFrame(
        {
            "domain": identifiers,
            "name": [run.domain_names.get(identifier, "") for identifier in identifiers],
            "factors": matrix[train[labels]].sum(axis=0).astype(np.int64),
            "others": matrix[train[~labels]].sum(axis=0).astype(np.int64),
        }
    )
    common = table[table["factors"] >= fewest].sort_values(
        "factors", ascending=False, kind="stable"
    )
    shown = common if run.domain_names else common.drop(columns="name")
    section.table("table3", shown, f"Domains in {fewest} or more training factors.", "Table 3")
    counts = zip(table["domain"], table["factors"].tolist(), strict=True)
    return {f"Table 3: factors with {domain}": count for domain, count in counts} | {
        "Text: domains among training factors": int((table["factors"] > 0).sum()),
        "Text: selected domains": len(common),
    }
