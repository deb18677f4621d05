"""From the study's settings and files to its site sets."""

from collections.abc import Mapping
from typing import Any

from splicewise.errors import DataError
from splicewise.formats.annotation import read_annotation
from splicewise.genome.motifs import SITES
from splicewise.genome.sequence import Genome
from splicewise.training.examples import from_genome
from splicewise.training.genes import annotated_genes, on_genome
from splicewise_studies.donors.site_sets import (
    SiteSet,
    from_examples,
    from_fasta,
    from_hs3d,
    genie_examples,
)


def collect_sites(
    files: Mapping[str, str], sites: Mapping[str, Any], test: Mapping[str, Any], seed: int
) -> dict[str, SiteSet]:
    """The sets `donor` and, where the settings provide them, `acceptor` and `test`.

    `sites` and `test` are those sections of the configuration, and `files` has the path for each
    of their settings that names a file.
    """
    sets: dict[str, SiteSet] = {}
    if sites["source"] == "genome":
        genome = Genome(files["genome"])
        genes = annotated_genes(read_annotation(files["annotation"]))
        examples = from_genome(genome, on_genome(genes, genome, files["annotation"]))
        sets = {site: from_examples(site, examples, sites["most_false"], seed) for site in SITES}
    for site in SITES:
        if f"true_{site}s" in files:
            pair = files[f"true_{site}s"], files[f"false_{site}s"]
            if sites["source"] == "hs3d":
                sets[site] = from_hs3d(site, *pair)
            else:
                sets[site] = from_fasta(site, *pair, sites["junction"])
    if test["source"] == "genie":
        sets["test"] = from_examples("donor", genie_examples(files["genie"]), None, seed)
    elif test["source"] == "held_out":
        sets["donor"], sets["test"] = sets["donor"].split_genes(test["share"], seed)
    for name, each in sets.items():
        if each.labels.all() or not each.labels.any():
            raise DataError(
                f"the {name} set has {each.labels.sum():,} true sites of {len(each.labels):,}, but "
                f"needs both true and false ones; check {', '.join(files.values())}"
            )
    return sets
