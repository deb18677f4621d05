"""Single real variants that other tools get wrong. They need the downloads."""

import pytest

from splicewise import score_variants
from splicewise.genome.builds import open_reference


@pytest.fixture(scope="module")
def answer(mirror):
    reference = open_reference("GRCh38")
    return lambda name: score_variants(name, *reference).iloc[0]


def test_a_destroyed_at_ac_site(answer):
    row = answer("chr16-1154037-A-G")
    assert (row.gene, row.verdict) == ("CACNA1H", "likely")
    assert row.effect < -0.5


def test_a_duplicated_g_at_a_donor(answer):
    row = answer("chr16-55883-G-GG")
    assert (row.verdict, row.consequence, row.size_change) == ("likely", "donor_shift", 1)
    assert row.frame == "frameshift"


def test_a_pseudoexon_whose_partner_site_is_far(mirror, pytestconfig):
    genes = pytestconfig.rootpath / "resources/gencode/gencode_v24_canonical.bed.gz"
    row = score_variants("X-31279780-T-C", mirror / "chrX.fa.gz", genes, details=True).iloc[0]
    assert (row.gene, row.consequence, row.size_change) == ("DMD", "pseudoexon", 67)
    assert row.cryptic_acceptor_junction - row.cryptic_donor_junction == 67
