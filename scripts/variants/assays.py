from splicewise.sites.models.registry import load_model
from splicewise.sites.models.tables.maxentscan import load_maxentscan
from splicewise_studies.common.results import write_tables
from splicewise_studies.variants import compare
from splicewise_studies.variants.assays import read_donor_assay, read_variant_assay
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = snakemake.input, snakemake.params
    models = dict(zip(settings.models, map(load_model, files.models), strict=True))
    models["maxentscan"] = load_maxentscan(files.maxentscan)
    donors = compare.score_donors(read_donor_assay(files.donors), models)
    variants = read_variant_assay(files.variants, settings.measured)
    variants = compare.score_assay_variants(variants, models)
    tables = {
        "donors": donors,
        "donor_agreement": compare.donor_agreement(donors),
        "variants": variants,
        "variant_agreement": compare.variant_agreement(variants, settings.resamples, settings.seed),
    }
    write_tables(snakemake.output, tables)
