# What the reports are made from, and what is said before and after a run.

import time
from importlib.metadata import version

from splicewise_studies.report.page import write_page
from splicewise_studies.workflow.config import default_config, overridden_edits
from splicewise_studies.workflow.outlook import describe_run
from splicewise_studies.workflow.provenance import is_finished, project_version, read_errors
from splicewise_studies.workflow.settings import differences, run_name, settings_of

RUNS = "results/runs"
KEPT = f"{RUNS}/{run_name(config)}"
SECTIONS = {study: section_outputs(study)["section"] for study in config["studies"]}
STARTED = time.time()
PLANNED = set()

DEFAULTS = default_config(ROOT / "config", config["data"])
CHANGES = differences(DEFAULTS, settings_of(config, *SECTIONS))
if SWEEP:
    CHANGES |= {SWEEP.key: (SWEEP.value_in(DEFAULTS), list(map(SWEEP.value_in, SWEEP.points)))}
RUN = {
    "config": config,
    "changes": CHANGES,
    "versions": {"Splicewise": project_version(), "Snakemake": version("snakemake")},
}
COMPARED = config["compare"] or [run_name(DEFAULTS), run_name(config)]


def page_inputs(*studies):
    swept = {f"{s}_sweep": SWEEP_SECTIONS[s] for s in studies if s in SWEEP_SECTIONS}
    return {study: SECTIONS[study] for study in studies} | swept


def note_report_is_planned(wildcards):
    """An input function without files. Snakemake calls it only if the run makes the report."""
    PLANNED.add("report")
    return []


def compared_files(wildcards):
    """The two runs as they were kept. No rule has these as outputs, so comparing runs no study."""
    kept = sorted({file.parts[-3] for file in Path(RUNS).glob("*/*/settings.json")})
    if COMPARED[0] == COMPARED[1] or not set(COMPARED) <= set(kept):
        sys.exit(
            f"Error: name two finished runs, as in --config compare=FIRST,SECOND. {RUNS}/ has: "
            f"{', '.join(kept) or 'none'}"
        )
    return [file for name in COMPARED for file in Path(RUNS, name).glob("*/settings.json")]


def say_what_to_expect():
    print(describe_run(config["studies"], DEMO), file=sys.stderr)
    if DEMO and (edits := overridden_edits(ROOT / "config")):
        print(
            f"The demo overrides these edits to config/config.yaml: {'; '.join(edits)}. "
            "To change them for the demo, edit config/bundled.yaml.",
            file=sys.stderr,
        )


def say_where_reports_are():
    pages = ["results/report.html", *(f"{RESULTS}/{study}/report.html" for study in SECTIONS)]
    for page in [*pages, f"results/compare/{'-vs-'.join(COMPARED)}.html"]:
        if os.path.exists(page) and os.path.getmtime(page) >= STARTED:
            print(f"The report is {page}", file=sys.stderr)


def write_incomplete_report():
    """After a failure, report the studies that finished, and why the others did not."""
    finished = {study: path for study, path in SECTIONS.items() if is_finished(study, path, config)}
    unfinished = [study for study in SECTIONS if study not in finished]
    if not (unfinished and PLANNED):
        return
    page, errors = "results/report.html", read_errors(f"{LOGS}/report.log", STARTED)
    # Without this output, the next run cannot take the incomplete page for whole.
    Path("results/provenance.json").unlink(missing_ok=True)
    try:
        Path(page).parent.mkdir(exist_ok=True)
        write_page(page, finished, **RUN, unfinished=unfinished, errors=errors)
        print(f"Not finished: {', '.join(unfinished)}. {page} has the rest.", file=sys.stderr)
    except OSError as error:
        print(f"Error: cannot write {page}: {error.strerror}", file=sys.stderr)
