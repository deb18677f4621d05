import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from splicewise.formats.proteins import AMINO_ACIDS
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import split_study
from splicewise_studies.factors.uniprot import read_uniprot

LETTERS = np.array(list(AMINO_ACIDS))


@pytest.fixture
def store(tmp_path):
    """A store, for tests that run the real programs."""
    if not all(map(shutil.which, ("psiblast", "cd-hit", "mmseqs"))):
        pytest.skip("BLAST+, CD-HIT and MMseqs2 are not on PATH")
    return Store(tmp_path / "store")


@pytest.fixture(scope="session")
def bundled():
    return read_uniprot(Path(__file__).parents[2] / "resources/demo/human_proteins.tsv.xz")


@pytest.fixture(scope="session")
def families():
    """Four unrelated proteins, each followed by copies with 95%, 80% and 50% of its residues."""
    rng, sequences = np.random.default_rng(1), []
    for _ in range(4):
        founder = rng.integers(20, size=200)
        for shorter, share in enumerate((1, 0.95, 0.8, 0.5)):
            changed = rng.permutation(200) >= 200 * share
            copy = (founder + changed * rng.integers(1, 20, size=200)) % 20
            sequences.append("".join(LETTERS[copy[: 200 - shorter]]))
    return sequences


@pytest.fixture(scope="session")
def study():
    """Factors that are rich in R, among proteins of random composition."""
    rng = np.random.default_rng(1)
    sets = ["training"] * 20 + ["independent"] * 10 + ["negative"] * 120
    sequences = [
        "".join(rng.choice(LETTERS, 80)) + "R" * rng.integers(1 if name == "negative" else 14)
        for name in sets
    ]
    domains = [f"IPR{rng.integers(3 if name == 'training' else 9)}" for name in sets]
    columns = {"set": sets, "sequence": sequences, "domains": domains}
    proteins = pd.DataFrame(columns).assign(species="human", used=True, prevalence=0.2)
    return split_study(proteins, 4, seed=1)
