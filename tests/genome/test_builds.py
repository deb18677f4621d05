"""Named genomes, with small chromosomes from a server on loopback or from a mirror."""

import gzip
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from splicewise.assets.sources import Source
from splicewise.errors import DataError
from splicewise.formats.dna import decode
from splicewise.genome import builds
from splicewise.genome.builds import open_genome, open_reference
from splicewise.genome.sequence import Genome

GENES = "GCF_000001405.40_GRCh38.p14_genomic.gtf.gz"
GTF = "#gtf-version 2.2\n" + "".join(
    f'{contig}\t.\texon\t2\t7\t.\t+\t.\tgene_id "G"; transcript_id "{name}";\n'
    for contig, name in (("NC_000016.10", "NM_1.1"), ("NT_187607.1", "NM_2.1"))
)


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()))


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *arguments):
        self.server.paths.append(self.path)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    root = tmp_path / "site"
    save(root / "hg38/chromosomes/chr16.fa.gz", ">chr16\nACGTac\ngtNN\n")
    save(root / "hg38/chromosomes/chrM.fa.gz", ">chrM\n" + "G" * 16_569)
    save(root / "GCF_000001405.40_GRCh38.p14" / GENES, GTF)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as running:
        running.paths, running.root = [], root
        for host in ("UCSC", "NCBI"):
            monkeypatch.setattr(builds, host, f"http://127.0.0.1:{running.server_port}")
        monkeypatch.setattr(builds, "chromosome_lengths", lambda build: {"16": 10, "Y": 8})
        monkeypatch.delenv("SPLICEWISE_MIRROR", raising=False)
        monkeypatch.setenv("SPLICEWISE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_only_what_is_read_is_fetched_and_only_once(server):
    lines = []
    genome, genes = open_reference("HG38", progress=lines.append)
    assert (genome.name, genome.lengths["chr16"]) == ("GRCh38", 10)
    assert [(each.name, each.contig) for each in genes] == [("NM_1.1", "chr16")]
    assert len(server.paths) == 1
    assert decode(genome.fetch("chr16", -5, 50)) == "ACGTACGTNN"
    assert decode(open_reference("GRCh38")[0].fetch("chr16", 2, 5)) == "GTA"
    assert len(server.paths) == 2
    assert "Downloading GRCh38 chr16" in lines[-1]


def test_an_annotation_takes_the_place_of_refseq(server):
    assert open_reference("GRCh38", b"16 1 7 mine 0 +")[1].contigs == ["chr16"]
    assert not server.paths


def test_other_genomes_pass_through_and_a_file_beats_a_name(tmp_path, monkeypatch):
    genome = Genome({"a": "ACGT"})
    assert open_reference(genome) == (genome, None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hg38").write_text(">a\nAC\n")
    assert open_genome("hg38").lengths == open_genome({"a": "AC"}).lengths == {"a": 2}


def test_readers_at_the_same_time_share_one_download(server):
    with ThreadPoolExecutor(4) as pool:
        read = set(pool.map(lambda _: decode(open_genome("hg38").fetch("chr16")), range(4)))
    assert (read, len(server.paths)) == ({"ACGTACGTNN"}, 1)


def test_what_a_killed_run_left_is_replaced(tmp_path):
    folder = tmp_path / "cache/genomes/GRCh38"
    save(folder / "chr16.bases.partial/hg38/chr16.fa.gz", ">chr16\nTT")
    (folder / "chr16.bases").write_bytes(b"\0\0")
    assert decode(open_genome("hg38").fetch("chr16")) == "ACGTACGTNN"
    assert not (folder / "chr16.bases.partial").exists()


def test_a_chromosome_of_the_wrong_length_is_not_kept(server, tmp_path):
    save(server.root / "hg38/chromosomes/chr16.fa.gz", ">chr16\nACGT\n")
    with pytest.raises(DataError, match="has 4 bases, but GRCh38 chr16 has 10"):
        open_genome("hg38").fetch("chr16")
    assert not list(tmp_path.glob("cache/**/*.bases"))


def test_grch37_has_the_revised_mitochondrion_not_hg19s(server):
    assert decode(open_genome("hg19").fetch("chrMT", 0, 2)) == "GG"
    assert server.paths == ["/hg38/chromosomes/chrM.fa.gz"]


def test_a_mirrors_files_never_pass_for_the_real_ones(server, tmp_path, monkeypatch):
    save(tmp_path / "mirror/hg38/chr16.fa.gz", ">16\nNNNNACGTNN\n")
    monkeypatch.setenv("SPLICEWISE_MIRROR", str(tmp_path / "mirror"))
    assert decode(open_genome("hg38").fetch("chr16")) == "NNNNACGTNN"
    with pytest.raises(DataError, match="GRCh38 chrY is not in the mirror"):
        open_genome("hg38").fetch("chrY")
    with pytest.raises(DataError, match=r"not in the mirror.*--annotation"):
        open_reference("hg19")
    assert not server.paths
    monkeypatch.delenv("SPLICEWISE_MIRROR")
    assert decode(open_genome("hg38").fetch("chr16")) == "ACGTACGTNN"


def test_a_mirror_may_hold_just_the_part_that_has_a_digest(tmp_path, monkeypatch):
    url, md5 = f"{builds.UCSC}/hg19/chromosomes/chrY.fa.gz", hashlib.md5(b"ACGT").hexdigest()
    listed = Source("chrY", "chrY.fa.gz", url, "", md5=md5, bases=4)
    monkeypatch.setattr(builds, "all_sources", lambda: {"chrY": listed})
    monkeypatch.setenv("SPLICEWISE_MIRROR", str(tmp_path))
    save(tmp_path / "chrY.fa.gz", ">Y\nACGT\n")
    assert decode(open_genome("GRCh37").fetch("chrY")) == "ACGTNNNN"


def test_a_cache_that_cannot_be_written_does_not_stop_a_run(tmp_path, monkeypatch):
    (tmp_path / "cache").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert decode(open_genome("hg38").fetch("chr16", 0, 4)) == "ACGT"
