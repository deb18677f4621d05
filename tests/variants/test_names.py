"""Names from arguments, lists and sheets."""

import datetime
import gzip
import io
import sys

import openpyxl
import pytest

from splicewise.errors import DataError, UsageError
from splicewise.variants.names import is_vcf, read_names

ONE, TWO = "NM_000548.5:c.976-15G>A", "chr16:55,883 G>GG"
SHEET = f'Sample,Variant,Note\n007,{ONE},"Müller, 1.50"\n008,"{TWO}",\n'
READ = {"name": [ONE, TWO], "Sample": ["007", "008"], "Note": ["Müller, 1.50", ""]}
TABS = f"Sample\tVariant\tNote\n007\t{ONE}\tMüller, 1.50\n008\t{TWO}\n"
VCF = b"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def read(text, column=None):
    content = text.encode() if isinstance(text, str) else text
    return read_names([content], column).to_dict(as_series=False)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET.encode("utf-8-sig"),
        SHEET.encode("cp1252"),
        SHEET.replace("\n", "\r\n,,\r\n"),
        SHEET.replace("\n", "\r"),
        "Variants of March,,\nLab:,North,\n\n" + SHEET,
        gzip.compress(SHEET.encode()),
        TABS.encode("utf-16"),
        "sep=;\n" + TABS.replace("\t", ";"),
        "A\nlong\ntitle\nabove\n" + TABS,
        workbook(a=[["Title"], [], *(line.split("\t") for line in TABS.splitlines())]),
    ],
    ids=range(11),
)
def test_a_sheet_as_people_save_it(content):
    assert read(content) == READ


@pytest.mark.parametrize(
    "text", ["{0}\n{1}", "# mine\n\n {0} \r\n{1}\n", "Variant\n{0}\n{1}", '{0}\n"{1}"\n']
)
def test_a_list(text):
    assert read(text.format(ONE, TWO)) == {"name": [ONE, TWO]}


@pytest.mark.parametrize("names", [[TWO, TWO], ["chr1:g.1,234del"], ["rs1", "TSC2:c.5dle", ONE]])
def test_a_list_is_not_cut_at_thousands_and_keeps_its_bad_names(names):
    assert read("\n".join(names)) == {"name": names}


def test_no_row_below_the_header_is_lost():
    text = f'id\tHGVS\tname\n1\tpending\t"5 UTR\n2\t\tb\n3\t{ONE}\tc\n'
    expected = {"name": ["pending", "", ONE], "id": ["1", "2", "3"], "name_2": ['"5 UTR', "b", "c"]}
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Alt,Ref,Chr,Position\nA,G,16,2060655.0", "16-2060655-G-A"),
        ("#CHROM;POS (hg38);ID;REF;ALT\nchr16;2.060.655;x;G;A", "chr16-2060655-G-A"),
        ("16\t2060655\tG\tA", "16-2060655-G-A"),
        ("16 2060655 G A", "16 2060655 G A"),
        ("Gene,RefSeq,cDNA\nTSC2,NM_000548.5,c.976-15G>A", ONE),
        ("Gene,cDNA,Protein\nTSC2,c.976-15G>A,p.?", "TSC2:c.976-15G>A"),
    ],
)
def test_names_from_their_parts(text, name):
    assert read(text)["name"] == [name]


def test_two_columns_of_names_need_a_choice():
    text = f"HGVSc\tHGVSg\n{ONE}\t{TWO}\n"
    with pytest.raises(DataError, match=r"'HGVSc' or 'HGVSg'; choose with --column"):
        read(text)
    assert read(text, "hgvsg") == {"name": [TWO], "HGVSc": [ONE]}
    with pytest.raises(DataError, match=r"no column 'other'.*'HGVSc', 'HGVSg'"):
        read(text, "other")


def test_columns_of_parts_can_be_named():
    text = "c,p,a1,a2\n16,5,A,G\n"
    with pytest.raises(DataError, match="--column"):
        read(text)
    assert read(text, "c,p,a2,a1")["name"] == ["16-5-G-A"]
    assert read("t,a,b\nNM_1.2,c.5del,c.9del", "b")["name"] == ["NM_1.2:c.9del"]


def test_every_sheet_of_a_workbook_that_has_variants_is_read():
    rows = [["chr", "pos", "ref", "alt", "seen"], [16, 55883, "G", "GG", datetime.date(2024, 3, 1)]]
    found = read(workbook(notes=[["Read me"]], first=rows, second=[[ONE]]))
    assert found["name"] == ["16-55883-G-GG", ONE]
    assert (found["seen"], found["sheet"]) == (["2024-03-01", ""], ["first", "second"])


def test_arguments_files_and_standard_input_keep_their_order(tmp_path, monkeypatch):
    (tmp_path / "sheet").write_text(SHEET, "utf-8")
    stdin = io.BufferedReader(io.BytesIO(b"rs1\n"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stdin))
    inputs = [TWO, tmp_path / "sheet", "-"]
    assert not any(map(is_vcf, inputs))
    assert read_names(inputs)["name"].to_list() == [TWO, ONE, TWO, "rs1"]


@pytest.mark.parametrize(
    "content", [VCF, gzip.compress(VCF), gzip.compress(b"BCF\x02\x02")], ids=len
)
def test_a_vcf_is_known_by_its_content(tmp_path, content):
    (tmp_path / "calls.txt").write_bytes(content)
    assert is_vcf(content) and is_vcf(tmp_path / "calls.txt")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("varaints.csv", "cannot read varaints.csv: No such file"),
        ("TSC2_c.976del.xlsx", "cannot read"),
        ("data/calls", "neither a file nor"),
        ("lists/c.2024", "neither a file nor"),
        (b"", "is empty"),
        (b">chr1\nACGT\n", "--genome"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"\0\1\2\3", "neither text nor"),
        (b"Sample,Variant\n", "no column of names"),
    ],
)
def test_a_bad_file_is_not_reported_as_a_bad_name(given, message):
    with pytest.raises(DataError, match=message):
        read_names([given])


def test_a_name_cut_by_the_shell_is_noticed():
    with pytest.raises(UsageError, match="quotes"):
        read_names([ONE.partition(">")[0]])
