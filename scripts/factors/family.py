from splicewise.factors.family import CLASSES
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.shipped import fit_family
from splicewise_studies.factors.shipped_accuracy import measure_family
from splicewise_studies.factors.shipped_sets import split_proteins
from splicewise_studies.factors.study import read_table, split_study
from splicewise_studies.factors.uniprot import read_uniprot
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings, output = snakemake.input, snakemake.params, snakemake.output
    study = split_study(read_table(files.proteins), settings.folds, settings.seed)
    proteins = split_proteins(study, Hits.load(files.hits), settings.identity)
    go = read_uniprot(files.human).set_index("accession")["go"].to_dict()
    model, held_out = fit_family(proteins, go, settings.folds, settings.seed)
    model.save(output.model)
    accuracy = measure_family(model, proteins, held_out)
    accuracy.to_csv(output.accuracy, sep="\t", index=False, float_format="%.3f")
    proteins[proteins["part"] == "test"].to_csv(output.test, sep="\t", index=False)
    related = (proteins["part"] == "train") & (proteins["class"] != CLASSES.index("other"))
    proteins[related].to_csv(output.related, sep="\t", index=False)
