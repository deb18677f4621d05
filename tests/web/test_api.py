import base64
import bz2
import gzip
import lzma
import re
import sys
from pathlib import Path

import pytest

from splicewise.assets import SHIPPED
from splicewise.errors import UsageError
from splicewise.exons.judges import JUDGE_NAMES
from splicewise.sites.models.registry import SHORT_MODELS
from splicewise.web import api, schemas
from splicewise.web.app import create_app, warm_up

DEMO = Path(__file__).parents[2] / "resources/demo"
MODELS = ["context", *SHORT_MODELS]


def as_numbers(row):
    def convert(text):
        return None if text == "NA" else float(text) if re.fullmatch(r"-?[\d.]+", text) else text

    return {name: convert(text) for name, text in row.items()}


@pytest.mark.parametrize("model", MODELS)
def test_sites_equal_the_commands(ask, command_rows, examples, model):
    expected = command_rows("scan", examples["genes"], "--model", model)
    found = ask("sites", sequence=examples["genes"].read_text(), model=model).json()["rows"]
    assert len(found) > 10
    assert found == list(map(as_numbers, expected))


@pytest.mark.parametrize("format", ["tsv", "bed", "gff3"])
@pytest.mark.parametrize(
    ("endpoint", "job", "command"),
    [
        ("sites", {"min_score": 6}, ["scan", "--min-score", 6]),
        ("exons", {"strand": "-", "prior": 0.1}, ["exons", "--strand", "-", "--prior", 0.1]),
    ],
)
def test_files_equal_the_commands(ask, run, examples, endpoint, job, command, format):
    reply = ask(endpoint, sequence=examples["genes"].read_text(), format=format, **job)
    assert reply.text.count("\n") > 3
    assert reply.text == run(*command, examples["genes"], "--format", format).out
    assert f'filename="splicewise-{endpoint}.{format}"' in reply.headers["content-disposition"]


@pytest.mark.parametrize("model", [name for name in JUDGE_NAMES if name != "maxentscan"])
@pytest.mark.parametrize("strand", "+-")
def test_check_equals_the_command(ask, command_rows, examples, model, strand):
    bed = "".join(f"GATA1\t{start}\t540\tx\t0\t{strand}\n" for start in (2, 301, 313))
    for row in command_rows("check", examples["exon"], "-", "--model", model, stdin=bed):
        expected = as_numbers(row)
        place = {"junction": int(row["junction"]), "site": row["site"], "strand": strand}
        reply = ask("check", sequence=examples["exon"].read_text(), model=model, **place)
        own, *others = reply.json()["rows"]
        assert own == {name: expected[name] for name in own}
        assert (others[0]["score"] if others else None) == expected["alternative_score"]


def test_replies_fit_their_description(ask, client, exon, examples):
    jobs = {
        "sequences": (schemas.SequenceRow, {}),
        "sites": (schemas.SiteRow, {}),
        "check": (schemas.BoundaryRow, {"junction": 0, "site": "donor"}),
        "exons": (schemas.ExonRow, {"sequence": examples["genes"].read_text()}),
        "mutation": (schemas.ChangeRow, {"edited": exon[:280] + exon[560:]}),
        "factors": (schemas.FactorRow, {"sequence": ">1\nMKWVTFISLLLLFSSAYS\n>NA\nXXXXXXXXXXXXE"}),
    }
    described = client.get("/openapi.json").json()["paths"]
    for endpoint, (row, job) in jobs.items():
        reply = ask(endpoint, **{"sequence": f">1\n{exon}", **job})
        assert schemas.Table[row].model_validate_json(reply.text, strict=True).rows
        assert set(reply.json()["rows"][0]) == set(row.model_fields)
        assert row.__name__ in str(described[f"/api/{endpoint}"]["post"]["responses"]["200"])


def test_deleting_an_exon_loses_both_sites(ask, exon):
    rows = ask("mutation", sequence=exon, edited=exon[:280] + exon[560:]).json()["rows"]
    assert {(row["junction"], row["site"], row["event"], row["alt_score"]) for row in rows[:2]} == {
        (301, "acceptor", "loss", None),
        (540, "donor", "loss", None),
    }


@pytest.mark.parametrize(
    ("endpoint", "job"), [("sites", {}), ("exons", {}), ("mutation", {"edited": "A"})]
)
def test_nothing_found_is_an_empty_table(ask, endpoint, job):
    assert ask(endpoint, sequence="A", **job).json()["rows"] == []


@pytest.mark.parametrize(
    ("endpoint", "job", "field", "cause"),
    [
        ("sites", {"sequence": " \n"}, "sequence", "no sequence"),
        ("sites", {"sequence": "ACGT\nMKLPE"}, "sequence", "line 2: found 'L'"),
        ("sites", {"min_score": "high"}, "min_score", "min_score must be a number"),
        ("sites", {"minscore": 3}, "minscore", "not a field"),
        ("sites", {"model": "published"}, "model", "no model 'published'"),
        ("exons", {"sequence": ">a\nACGT\n>a\nACGT"}, "sequence", "two records named 'a'"),
        ("exons", {"prior": 2}, "prior", "prior must be at most 0.5"),
        ("exons", {"strand": "up"}, "strand", "must be 'both', '+' or '-'"),
        ("check", {"junction": -1, "site": "donor"}, "junction", "must be at least 0"),
        ("check", {"junction": 5}, "site", "site is needed"),
        ("check", {"junction": 901, "site": "donor"}, "junction", "only 900 bases"),
        ("check", {"junction": 10**30, "site": "donor"}, "junction", "only 900 bases"),
        ("explain", {"junction": 1, "site": "donor"}, "junction", "cannot be scored"),
        ("mutation", {"edited": "ACGT-A"}, "edited", "alignment gap"),
        ("mutation", {"edited": ">a\nAC\n>b\nGT"}, "edited", "give just one"),
        ("factors", {}, "sequence", "looks like DNA"),
    ],
)
def test_bad_input_names_its_field_and_cause(ask, exon, endpoint, job, field, cause):
    reply = ask(endpoint, **{"sequence": exon, **job})
    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert cause in reply.json()["error"]
    assert exon[:50] not in reply.text


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_files_are_unpacked(ask, pack):
    def unpack(content):
        return ask("unpack", content=base64.b64encode(content).decode()).json()

    assert unpack(pack(b">a\nAC\n") + pack(b"GT\n")) == {"text": ">a\nAC\nGT\n"}
    assert "damaged or cut short" in unpack(pack(b">a\nACGT\n")[:-5])["error"]


def test_too_many_sites_are_refused(ask, exon, monkeypatch):
    monkeypatch.setattr(api, "MAX_SITES", 100)
    reply = ask("sites", sequence=exon, min_score=-1000)
    assert (reply.status_code, reply.json()["field"]) == (413, "min_score")


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "+cmd|x", "-A1", '"=1+1"'])
def test_names_stay_text_in_a_spreadsheet(ask, examples, name):
    dna = f">{name}\n" + examples["genes"].read_text().split("\n", 1)[1]
    protein = f">{name}\nMKWVTFISLLLLFSSAYS"
    files = [
        *(ask(job, sequence=dna, format=f) for job in ("sites", "exons") for f in ("bed", "gff3")),
        ask("sites", sequence=dna, format="tsv"),
        ask("check", sequence=dna, junction=50, site="donor", format="tsv"),
        ask("factors", sequence=protein, format="tsv"),
    ]
    for reply in files:
        assert {line.split("\t")[0] for line in reply.text.splitlines()[1:]} == {f"'{name}"}
    assert ask("sites", sequence=dna).json()["rows"][0]["contig"] == name


def test_a_request_cannot_name_a_file(ask, exon, examples):
    for endpoint in ("sites", "exons"):
        reply = ask(endpoint, sequence=exon, model=str(SHIPPED / "maxent.npz"))
        assert (reply.status_code, reply.json()["field"]) == (422, "model")
    for endpoint, name in (("sites", "exon"), ("exons", "exon"), ("factors", "proteins")):
        assert ask(endpoint, sequence=str(examples[name])).status_code == 422


def test_a_model_given_at_the_start_is_offered(start_server, ask, exon, tmp_path):
    for name in ("mine.npz", "tree"):
        (tmp_path / name).write_bytes((SHIPPED / "wmm.npz").read_bytes())
    client = start_server(models=[str(tmp_path / "mine.npz")])
    assert str(tmp_path) not in client.get("/api/settings").text
    reply = client.post("/api/sites", json={"sequence": exon, "model": "mine.npz"})
    assert reply.json() == ask("sites", sequence=exon, model="wmm").json()
    with pytest.raises(UsageError, match="already a model named tree"):
        create_app(models=[str(tmp_path / "tree")])


def test_no_job_writes_a_file(ask, exon, examples):
    warm_up(create_app())  # compiled code is cached on disk
    written, watching = [], [True]

    def watch(event, details):
        if watching and event == "open" and details[2] & 0b11 and "__pycache__" not in str(details):
            written.append(details[0])

    sys.addaudithook(watch)
    large = exon * 2500  # past the size at which web frameworks spool an upload
    try:
        replies = [
            ask("sites", sequence=large, format="bed"),
            ask("sequences", sequence=large),
            ask("check", sequence=large, junction=540, site="donor"),
            ask("exons", sequence=exon),
            ask("mutation", sequence=large, edited=large[1:]),
            ask("factors", sequence=examples["proteins"].read_text()),
        ]
    finally:
        watching.clear()
    assert {reply.status_code for reply in replies} == {200}
    assert not written


@pytest.mark.parametrize("name", ["genes", "exon"])
def test_the_dna_examples_lie_where_their_headers_say(examples, name):
    header, *lines = examples[name].read_text().splitlines()
    first, last = map(int, re.search(r"chrX:(\d+)-(\d+)", header).groups())
    excerpt = gzip.decompress((DEMO / "chrX_excerpt.fa.gz").read_bytes()).decode().upper()
    pieces = re.findall(r">CHRX_(\d+)_(\d+).*\n([^>]*)", excerpt)
    start, _, bases = next(p for p in pieces if int(p[0]) <= first and last <= int(p[1]))
    assert "".join(lines) == bases.replace("\n", "")[first - int(start) : last + 1 - int(start)]


def test_the_example_proteins_are_uniprots(examples):
    table = lzma.decompress((DEMO / "human_proteins.tsv.xz").read_bytes()).decode()
    known = {row[0]: row[-1] for row in (line.split("\t") for line in table.splitlines())}
    records = re.findall(r"UniProt (\w+)\n([^>]*)", examples["proteins"].read_text())
    assert [known[accession] == lines.replace("\n", "") for accession, lines in records] == [
        True
    ] * 7


def test_factors_take_the_share_of_rna_binding_proteins(ask):
    (row,) = ask("factors", sequence=">NA\nMKWVTFISLLEKPSSAYS", rna_binding=1).json()["rows"]
    assert (row["protein"], row["nearest_factor"], row["regions"]) == ("NA", None, None)
    assert row["probability"] == row["factor_if_rna"]
