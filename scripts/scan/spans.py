import json

from splicewise.formats.files import open_output
from splicewise.sites.chunks import equal_spans
from splicewise_studies.workflow.job import job

with job(snakemake), open_output(snakemake.output[0]) as stream:
    spans = equal_spans(snakemake.input.genome, snakemake.params.pieces)
    stream.write(json.dumps([[span.start, span.stop] for span in spans]).encode())
