import itertools

import pytest

from splicewise_studies.workflow.code import code_digest

FILES = {
    "script.py": "from splicewise_studies import study\nfrom splicewise import scan\n",
    "splicewise/sites/scan.py": "S = 1\n",
    "splicewise_studies/study.py": "from splicewise.area import fit\nM = 'splicewise.lazy:W'\n",
    "splicewise/lazy.py": "W = 1\n",
    "splicewise/area/__init__.py": "",
    "splicewise/area/fit.py": (
        "from typing import TYPE_CHECKING\nfrom .near import X\n"
        "if TYPE_CHECKING:\n    import splicewise.hints\n"
        "def fit():\n    'Fit.'\n    from splicewise.late import Y\n    return 'rules.tsv'\n"
    ),
    "splicewise/area/near.py": "import splicewise.area.fit\nX = 1\n",
    "splicewise/area/rules.tsv": "a\n",
    "splicewise/late.py": "Y = 1\n",
    "splicewise/hints.py": "Z = 1\n",
    "splicewise/plot.py": "import splicewise.area.fit\nCOLOUR = 1\n",
}


@pytest.fixture
def digest(tmp_path):
    folders = (tmp_path / str(number) for number in itertools.count())

    def of(changes):
        folder = next(folders)
        for name, text in (FILES | changes).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return code_digest(folder / "script.py", folder)

    return of


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("area/fit.py", "def fit()", "def fit(a=1)", True),
        ("area/near.py", "X = 1", "X = 2", True),
        ("late.py", "Y = 1", "Y = 2", True),
        ("lazy.py", "W = 1", "W = 2", True),
        ("sites/scan.py", "S = 1", "S = 2", True),
        ("area/rules.tsv", "a", "b", True),
        ("plot.py", "COLOUR = 1", "COLOUR = 2", False),
        ("hints.py", "Z = 1", "Z = 2", False),
        ("area/fit.py", "'Fit.'", "'Fit a model.'", False),
        ("late.py", "Y = 1", "Y = (1)  # one", False),
    ],
)
def test_the_digest_follows_the_code_that_runs(digest, file, old, new, matters):
    name = f"splicewise/{file}"
    assert (digest({name: FILES[name].replace(old, new)}) != digest({})) == matters
