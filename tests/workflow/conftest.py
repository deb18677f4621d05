"""A copy of the workflow's real frame, with two tiny studies in place of the costly ones."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
FRAME = "Snakefile pyproject.toml"
FRAME_FOLDERS = "rules scripts config envs profiles src"
SOURCES = "src/splicewise/assets/sources.yaml"
STUDIES = ("donors", "factors")
TEXT = b"ACGT" * 100_000

RULES = """
rule STUDY_count:
    input: data_file(config["STUDY"]["data"])
    output: f"{WORK}/STUDY/count.txt"
    log: f"{LOGS}/STUDY/count.log"
    params: **tracked("count", **{key: config["STUDY"][key] for key in ("base", "other", "times")})
    script: "../scripts/count.py"

rule STUDY_section:
    input: rules.STUDY_count.output
    output: section_outputs("STUDY")["section"]
    log: f"{LOGS}/STUDY/section.log"
    params: **tracked("section", study="STUDY")
    script: "../scripts/section.py"
"""
FILES = {
    "src/splicewise/counting.py": "def count(text, base):\n    return text.count(base)\n",
    "src/splicewise/wording.py": "def word(count):\n    return f'Counted {count}'\n",
    "scripts/count.py": """
from pathlib import Path
from splicewise.counting import count
from splicewise_studies.workflow.job import job
with job(snakemake):
    text = Path(snakemake.input[0]).read_text()
    found = count(text, snakemake.params.base) * snakemake.params.times
    Path(snakemake.output[0]).write_text(str(found))
    with open("computed.txt", "a") as computed:
        print(snakemake.rule, file=computed)
""",
    "scripts/section.py": """
import json
from pathlib import Path
from splicewise.wording import word
from splicewise_studies.workflow.job import job
with job(snakemake):
    found = int(Path(snakemake.input[0]).read_text())
    section = dict(title=snakemake.params.study, about="", data="", findings=[word(found)])
    section |= dict(claims=[], measures=[dict(name="Count", found=found)], stand_ins=[], blocks=[])
    Path(snakemake.output[0]).write_text(json.dumps(section))
""",
}


class Project:
    """Its studies count a base in the sources `donors_text` and `factors_text`."""

    def __init__(self, folder):
        self.folder = folder
        self.report = folder / "results/report.html"
        for name in FRAME_FOLDERS.split():
            ignored = shutil.ignore_patterns("__pycache__", "*.npz", "*.onnx")
            shutil.copytree(ROOT / name, folder / name, ignore=ignored)
        for name in FRAME.split():
            self.write(name, (ROOT / name).read_text())
        self.write("rules/factors_shipped.smk", "")  # it builds on the real factor study
        for name, text in FILES.items():
            self.write(name, text)
        config = yaml.safe_load((ROOT / "config/schema/defaults.yaml").read_text())
        config |= {"mirror": "mirror", "studies": list(STUDIES)}
        demo = {"data": "bundled"}
        for study in STUDIES:
            self.write(f"rules/{study}.smk", RULES.replace("STUDY", study))
            self.write(f"mirror/{study}.txt", TEXT.decode())
            config[study] = {"data": f"{study}_text", "base": "A", "other": "G", "times": 1}
            demo[study] = {"data": "resources/small.txt"}
            self.write(f"config/schema/{study}.yaml", "properties: {times: {type: integer}}")
        self.write("resources/small.txt", "AAC")
        self.write("config/config.yaml", yaml.safe_dump(config))
        self.write("config/schema/defaults.yaml", yaml.safe_dump(config))
        self.write("config/bundled.yaml", yaml.safe_dump(demo))
        self.serve_from("http://127.0.0.1:0")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def serve_from(self, url):
        common = {"credit": "Test data", "sha256": hashlib.sha256(TEXT).hexdigest()}
        sources = {f"{s}_text": {"file": f"{s}.txt", "url": url} | common for s in STUDIES}
        listed = yaml.safe_load((ROOT / SOURCES).read_text())
        self.write(SOURCES, yaml.safe_dump(listed | sources))

    def start(self, *arguments):
        environment = os.environ | {"no_proxy": "127.0.0.1"}
        environment.pop("SPLICEWISE_MIRROR", None)
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", "--cores=1", "--scheduler=greedy", *arguments],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, status=0):
        """Run Snakemake, and return the rules that ran. What it printed is left in `output`."""
        process = self.start(*arguments)
        self.output = process.communicate(timeout=300)[0]
        assert process.returncode == status, self.output
        assert "Traceback" not in self.output, self.output
        return set(re.findall(r"^(?:local)?rule (\w+):", self.output, re.MULTILINE)) - {"all"}

    def computed(self):
        """The counting jobs that did the work since the last call, and did not copy it."""
        file = self.folder / "computed.txt"
        rules = file.read_text().split()
        file.write_text("")
        return sorted(rules)

    def findings(self):
        return re.findall(r"<li>(Counted \d+)</li>", self.report.read_text())


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project")
