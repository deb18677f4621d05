"""Train the models that `check --model` and `exons --finder` take."""

from dataclasses import asdict, replace

from splicewise.exons.candidates import paper_candidates
from splicewise.exons.rules import RuleSets, save_rules
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES
from splicewise.training.examples import Examples
from splicewise.training.fit import describe
from splicewise_studies.boundaries.finder_training import labelled_genes, train_finder
from splicewise_studies.boundaries.proximal import proximal_sites
from splicewise_studies.boundaries.tree_growing import TreeSettings, grow_tree


def learn_trees(examples: Examples, settings: TreeSettings) -> RuleSets:
    sites = {site: proximal_sites(examples, site) for site in SITES}
    return {
        site: grow_tree(own.windows(), own.real, paper_candidates(site), settings)
        for site, own in sites.items()
    }


def write_models(
    examples: Examples, settings: TreeSettings, tree: PathLike, finder: PathLike
) -> None:
    # On large sets, leaves this big are as accurate as the paper's 16 sites, in far fewer rules.
    smallest = max(settings.smallest_node, len(examples.true["donor"]) // 100)
    settings = replace(settings, smallest_node=smallest)
    about = {"trained_on": describe(examples), "settings": asdict(settings)}
    save_rules(tree, learn_trees(examples, settings), about)
    genes = examples.subset(examples.complete)
    train_finder(labelled_genes(genes)).save(finder, {"trained_on": describe(genes)})
