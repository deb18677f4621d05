"""Whole kinds of variant on the bundled genes, with the default model."""

import gzip
from io import StringIO

import pytest

from splicewise import score_variants

HEADER = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def introns(gene):
    return [(start, end) for start, end in gene.introns if end - start >= 60]


def inner_exons(gene):
    """Those with room for an edit to end in the intron on either side."""
    both = zip(gene.introns, gene.introns[1:], strict=False)
    return [
        (start, end)
        for (before, start), (end, after) in both
        if min(start - before, after - end) > 250
    ]


def share(table, consequence):
    right = (table["consequence"] == consequence) & (table["size_change"] == table["size"])
    return (right & (table["verdict"] == "likely")).mean()


def with_isoforms(path):
    """The genes as GTF, each with two more isoforms whose sites lie a few bases away."""
    lines = []
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        contig, start, _, name, _, strand, *_, sizes, offsets = line.split()
        exons = list(zip(map(int, offsets.split(",")), map(int, sizes.split(",")), strict=True))
        for suffix, grown in (("", 0), ("a", 3), ("b", -4)):
            about = f'gene_id "{name}"; transcript_id "{name}{suffix}";'
            about += ' tag "MANE_Select";' * (not suffix)
            for number, (offset, size) in enumerate(exons):
                more = grown * (size > 20 and number % 3 != 2)
                first, last = int(start) + offset + 1 - more, int(start) + offset + size + more
                lines.append(f"{contig}\tx\texon\t{first}\t{last}\t.\t{strand}\t.\t{about}\n")
    return StringIO("".join(lines))


def test_the_first_and_last_base_of_an_intron_are_needed(demo):
    edits = [gene.snv(at) for gene, (a, b) in demo.sample(500, introns) for at in (a, b - 1)]
    table = demo.score(edits)
    assert (table["verdict"] == "likely").mean() >= 0.995
    assert table["consequence"].notna().all()
    assert (table["effect"] < 0).all()


def test_they_are_needed_whatever_the_motif_and_the_other_isoforms(demo, pytestconfig):
    def unusual(gene):
        text = gene.sequence
        return [(a, b) for a, b in introns(gene) if text[a : a + 2] + text[b - 2 : b] != "GTAG"]

    chosen = demo.sample(100, unusual)
    assert any(gene.sequence[a : a + 2] == "AT" for gene, (a, _) in chosen)
    edits = [
        gene.snv(at) for gene, (a, b) in chosen + demo.sample(90, introns) for at in (a, b - 1)
    ]
    genes = with_isoforms(pytestconfig.rootpath / "resources/demo/chrX_excerpt.bed.gz")
    assert (demo.score(edits, genes)["verdict"] == "likely").mean() >= 0.995


def test_a_duplicated_g_moves_the_donor_by_one_base(demo):
    def donors(gene):
        return [a for a, _ in introns(gene) if gene.sequence[a : a + 2] == "GT"]

    table = demo.score([gene.edit(at, at, "G", size=1) for gene, at in demo.sample(200, donors)])
    assert (table["verdict"] == "likely").all()
    assert share(table, "donor_shift") >= 0.85  # the moved site may be too weak to be used


@pytest.fixture(scope="module")
def rearranged(demo):
    """Deletions and duplications of one or two exons, with their ends in the introns."""

    def runs(gene):
        inner = inner_exons(gene)
        twos = [two for two in zip(gene.exons, gene.exons[1:], strict=False) if {*two} <= {*inner}]
        return [(exon,) for exon in inner] + [two for two in twos if two[1][1] - two[0][0] < 3000]

    edits = {"exon_deletion": [], "exon_duplication": []}
    for gene, exons in demo.sample(50, runs):
        start, end, size = exons[0][0] - 140, exons[-1][1] + 110, sum(b - a for a, b in exons)
        edits["exon_deletion"].append(gene.edit(start, end, "", size=-size))
        edits["exon_duplication"].append(gene.edit(end, end, gene.sequence[start:end], size=size))
    return edits


@pytest.mark.parametrize("consequence", ["exon_deletion", "exon_duplication"])
def test_whole_exons_are_deleted_or_duplicated(demo, rearranged, consequence):
    table = demo.score(rearranged[consequence])
    assert (table["verdict"] == "likely").all()
    assert share(table, consequence) >= 0.9
    assert table["summary"].str.contains(r"exons \d+ and \d+ are d").any()


def test_every_caller_s_spelling_gives_the_same_answer(demo, rearranged):
    def answers(records):
        text = "".join("{}\t{}\t.\t{}\t{}\t.\t.\t{}\n".format(*record) for record in records)
        table = score_variants((HEADER + text).encode(), demo.genome, demo.transcripts)
        assert (table["status"] == "scored").all()
        return table.drop(columns=["position", "ref", "alt"])

    for edit in rearranged["exon_deletion"][:4]:
        contig, at, base, bases = edit["contig"], edit["position"], edit["alt"], edit["ref"][1:]
        end = f"END={at + len(bases)}"
        deletions = [
            (contig, at, base + bases, base, "."),
            (contig, at, base, "<DEL>", end),
            (contig, at, "N", "<DEL>", f"SVTYPE=DEL;SVLEN=-{len(bases)}"),
            (contig, at + 1, bases, "N", "PRECISE;SVTYPE=DEL"),
        ]
        duplications = [
            (contig, at, base, base + bases, "."),
            (contig, at, base, "<DUP>", end),
            (contig, at, "N", "<DUP:TANDEM>", f"CIEND=-5,5;{end}"),
            (contig, at, "N", bases, "SVTYPE=INS"),
        ]
        for records in (deletions, duplications):
            table = answers(records)
            assert len(table.drop_duplicates()) * len(records) == len(table)


def test_an_exon_inside_an_insertion_is_found_with_its_place(demo):
    hosts = demo.sample(60, lambda gene: [(a + b) // 2 for a, b in gene.introns if b - a > 2000])
    guests = demo.sample(60, lambda gene: [e for e in inner_exons(gene) if 80 < e[1] - e[0] < 200])
    edits = [
        host.edit(at, at, guest.sequence[start - 150 : end + 150], size=end - start)
        for (host, at), (guest, (start, end)) in zip(hosts, guests, strict=True)
    ]
    table = demo.score(edits, details=True)
    assert share(table, "pseudoexon") >= 0.6
    found = table[(table["consequence"] == "pseudoexon") & (table["size_change"] == table["size"])]
    assert (found["cryptic_donor_offset"] - found["cryptic_acceptor_offset"] == found["size"]).all()
    assert found["cryptic_acceptor_offset"].median() == 150


def test_a_frameshift_or_a_stop_codon_is_no_change_of_splicing(demo):
    middles = demo.sample(
        200, lambda gene: [(a + b) // 2 for a, b in gene.exons[1:-1] if 90 < b - a < 250]
    )
    changes = {"shift": (1, ""), "codon": (3, ""), "stop": (3, "TGA")}
    edits = [
        gene.edit(at, at + removed, new, change=name)
        for gene, at in middles
        for name, (removed, new) in changes.items()
    ]
    table = demo.score([edit for edit in edits if edit["ref"] != edit["alt"]])
    likely = (table["verdict"] == "likely").groupby(table["change"]).mean()
    assert likely["shift"] <= likely["codon"] + 0.02
    assert likely.max() <= 0.05


def test_an_exon_that_the_annotation_lacks_is_not_taken_for_a_new_one(demo, locus):
    """One more poor AG or GT beside such an exon's own sites makes no pseudoexon."""
    genes = [gene for gene in demo.genes if gene.strand > 0 and inner_exons(gene)][:25]
    edits, lines = [], []
    for gene in genes:
        start, end = lacking = inner_exons(gene)[0]
        lines.append(
            locus.bed(gene.name, [e for e in gene.exons if e != lacking], "+", gene.contig)
        )
        for at in range(start + 5, min(end - 5, start + 100)):
            edits += [gene.edit(at, at + 1, "G")] * (gene.sequence[at] != "G")
    table = demo.score(edits, StringIO("".join(lines)))
    assert (table["verdict"] == "likely").mean() < 0.005
