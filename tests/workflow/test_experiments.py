"""Named runs, their comparison, and sweeps."""

import json
import shutil

import pandas as pd


def test_named_runs_are_kept_share_their_work_and_can_be_compared(project):
    runs = project.folder / "results/runs"
    project.run()
    assert project.computed() == ["donors_count", "factors_count"]

    twice = "--config", "name=twice", "donors={times: 2}"
    assert project.run(*twice) == {"donors_count", "donors_section", "report"}
    assert project.computed() == ["donors_count"]
    assert project.report.read_text() == (runs / "twice/report.html").read_text()
    assert "<code>donors.times</code> is <b>2</b>, not 1" in project.report.read_text()
    assert "Counted 200000" not in (runs / "default/report.html").read_text()

    # The donors' setting is back at its default, whose result is still there to copy.
    project.run("--config", "name=thrice", "factors={times: 3}")
    assert project.computed() == ["factors_count"]
    assert project.findings() == ["Counted 100000", "Counted 300000"]

    assert project.run("compare", "--config", "name=twice") == {"compare"}
    table = pd.read_table(project.folder / "results/compare/default-vs-twice.tsv")
    assert table[["study", "item", "default", "twice"]].to_numpy().tolist() == [
        ["donors", "donors.times", 1, 2],
        ["donors", "Count", 100000, 200000],
    ]
    assert "+100000" in (project.folder / "results/compare/default-vs-twice.html").read_text()

    project.run("compare", "--config", "compare=twice,thrcie", status=1)
    assert "has: default, thrice, twice" in project.output


def test_a_job_is_computed_again_if_it_is_forced_or_its_copy_is_damaged(project):
    target = "results/work/donors/count.txt"
    project.run(target)
    project.run(target, "--forcerun", "donors_count")
    assert project.computed() == ["donors_count"] * 2

    (copy,) = project.folder.glob("results/work/cache/*/0")
    copy.write_text("7")
    shutil.rmtree(project.folder / "results/logs")
    (project.folder / target).unlink()
    project.run(target)
    assert (project.folder / target).read_text() == "100000"


def test_a_sweep_runs_its_study_for_each_value_and_plots_the_results(project):
    project.run("--config", "donors={times: [1, 3]}")
    assert project.computed() == ["donors_count", "factors_count", "sweep2_donors_count"]
    kept = project.folder / "results/runs/default/donors/sweep"
    table = pd.read_table(kept / "tables/sweep.tsv")
    assert table.to_dict("list") == {"donors.times": [1, 3], "Count": [100000, 300000]}
    assert (kept / "figures/sweep.png").exists()
    assert 'id="donors_sweep-figure-sweep"' in project.report.read_text()
    provenance = json.loads((project.folder / "results/provenance.json").read_text())
    assert [file["file"] for file in provenance["data"]] == ["donors.txt", "factors.txt"]


def test_the_workflow_runs_as_a_module(project):
    project.write(
        "outer/Snakefile",
        "module splicewise:\n"
        "    snakefile: '../Snakefile'\n"
        "    config: {'data': 'bundled', 'studies': ['donors']}\n"
        "    prefix: 'inner'\n"
        "use rule * from splicewise as splicewise_*\n",
    )
    project.run("splicewise_report", "--snakefile=outer/Snakefile", "--directory=outer")
    page = (project.folder / "outer/inner/results/report.html").read_text()
    assert "Counted 2" in page
    assert "resources/small.txt" in page
