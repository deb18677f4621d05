import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("file", sorted(ROOT.glob("rules/*.smk")), ids=lambda file: file.stem)
def test_each_rule_tracks_the_code_of_its_own_script(file):
    text = file.read_text()
    scripts = re.findall(r'"\.\./scripts/([\w/]+)\.py"', text)
    # A download is pinned by its digest, whatever code fetches it.
    expected = [script for script in scripts if script != "data/download"]
    assert re.findall(r'\*\*tracked\(\s*"([\w/]+)"', text) == expected
