import zipfile

import pytest

from splicewise.errors import DataError
from splicewise.formats.dna import N, decode
from splicewise_studies.common.genie import read_genie
from splicewise_studies.common.hs3d import read_hs3d

SITE = "A" * 70 + "GT" + "C" * 68
GENE = "LOCUS       MADEUP   20 bp\r\nCDSjoin(2..4,13..15)\r\ncatggtaa\r\nncagtaacc\r\n"


def archive(folder, name, text):
    with zipfile.ZipFile(folder / "data.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(name, text)
    return folder / "data.zip"


def test_hs3d_takes_any_exon_label_and_a_last_record_cut_short(tmp_path):
    text = f"Date\r\n\r\nA1  ( 1,2a,1-3): {SITE}\r\nB2( 2, 61, 0) : H{SITE[1:]}\r\nB2( 3) : AC"
    sites = read_hs3d(archive(tmp_path, "EI.seq.001", text))
    assert (sites.loci.tolist(), sites.records, sites.windows[1, 0]) == (["A1", "B2"], 3, N)
    assert decode(sites.windows[0]) == SITE


@pytest.mark.parametrize("faulty", [SITE[1:], "?" + SITE[1:]])
def test_hs3d_names_a_faulty_record(tmp_path, faulty):
    text = "".join(f"A (1): {sequence}\n" for sequence in (SITE, faulty, SITE))
    with pytest.raises(DataError, match="record 2 is not 140 bases"):
        read_hs3d(archive(tmp_path, "EI.seq", text))


def test_genie_gives_junctions(tmp_path):
    (gene,) = read_genie(archive(tmp_path, "x/Training Set/a.TXT", GENE))
    assert (gene.name, decode(gene.bases)) == ("MADEUP", "CATGGTAANCAGTAACC")
    assert (gene.donors.tolist(), gene.acceptors.tolist()) == ([4], [12])


def test_damaged_and_wrong_archives_are_named(tmp_path):
    with pytest.raises(DataError, match=r"a\.txt: expected DNA"):
        read_genie(archive(tmp_path, "x/Training Set/a.txt", GENE[:-9]))
    path = archive(tmp_path, "other", GENE)
    with pytest.raises(DataError, match="right archive"):
        read_hs3d(path)
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(DataError, match="download it again"):
        read_genie(path)
