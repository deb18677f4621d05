"""What Snakemake runs again, and what it leaves alone."""

import json

DEMO = ("--configfile", "config/bundled.yaml")


def test_only_what_a_change_affects_is_run_again(project):
    project.run()
    assert "CPU minutes" in project.output.partition("Building DAG")[0]
    assert project.findings() == ["Counted 100000"] * 2
    provenance = json.loads((project.folder / "results/provenance.json").read_text())
    assert [file["file"] for file in provenance["data"]] == ["donors.txt", "factors.txt"]
    assert project.run("-n") == set()

    changed = project.run("-n", "--config", "donors={base: C}")
    assert changed == {"donors_count", "donors_section", "report"}
    assert project.run("-n", "--config", "donors={base: G, other: A}") == changed

    project.write("src/splicewise/wording.py", "def word(count):\n    return f'Found {count}'\n")
    assert project.run("-n") == {"donors_section", "factors_section", "report"}

    project.write("src/splicewise/counting.py", "def count(text, base):\n    return len(text)\n")
    assert {"donors_count", "factors_count"} <= project.run("-n") - {"download"}


def test_switching_between_demo_and_full_only_assembles_the_report(project):
    project.run()
    assert "download" not in project.run(*DEMO)
    assert project.findings() == ["Counted 2"] * 2
    assert "Demo run" in project.report.read_text()
    assert project.run() == {"report"}
    assert project.findings() == ["Counted 100000"] * 2
    assert project.run("-n", *DEMO) == {"report"}


def test_a_study_runs_alone(project):
    assert project.run("donors") == {"download", "donors_count", "donors_section", "donors"}
    assert "Counted 100000" in (project.folder / "results/donors/report.html").read_text()


def test_a_config_error_comes_before_any_job(project):
    project.write("mine.yaml", "seed: 2\nmirror: a\nseed: 3\n")
    assert project.run("--configfile", "mine.yaml", status=1) == set()
    assert "mine.yaml, line 3: seed is set twice" in project.output
