"""Accuracy of `splicewise variants` on labelled variants, beside other tools' published scores.

    python benchmarks/variant_accuracy.py variant_benchmarks.tsv.gz

The table has the columns set, contig, position, ref and alt (on GRCh38), positive, name and
consequence, and then one for each other tool. It needs the sets `clinical` and `mfass`, to which
the score's weights are fitted again in folds; any other, such as `intronic`, is only scored.
"""

import argparse

import pandas as pd

from splicewise import load_model
from splicewise.genome.builds import open_reference
from splicewise_studies.variants import labelled
from splicewise_studies.variants.evaluation import evaluate

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("table")
parser.add_argument("--genome", default="GRCh38")
parser.add_argument("--annotation")
parser.add_argument("--model", default="deep")
parser.add_argument("--resamples", type=int, default=1000)
options = parser.parse_args()

variants = pd.read_csv(options.table, sep="\t").rename(columns={"consequence": "observed"})
peers = list(variants.columns[variants.columns.get_loc("observed") + 1 :])
genome, genes = open_reference(options.genome, options.annotation)
answers = labelled.answers(variants, load_model(options.model), genome, genes)
tables = evaluate(answers, peers, options.resamples, seed=1)
for name in ("precision", "verdicts", "consequences"):
    print(tables[name].to_string(index=False, float_format="%.3f"), end="\n\n")
new_exons = answers[answers["observed"].str.contains("pseudoexon", na=False)]
named = (new_exons["consequence"] == "pseudoexon").sum()
print(f"Named as pseudoexons: {named} of {len(new_exons)}")
