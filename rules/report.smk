# The report, a target for each study, and what is said before and after a run.

import time
from importlib.metadata import version

from splicewise_studies.report.page import write_page
from splicewise_studies.workflow.outlook import describe_run
from splicewise_studies.workflow.provenance import project_version, read_errors

SECTIONS = {study: section_outputs(study)["section"] for study in config["studies"]}
VERSIONS = {"Splicewise": project_version(), "Snakemake": version("snakemake")}
STARTED = time.time()

# Said now, not in `onstart`, which comes after conda's work and never in a dry run.
if workflow.is_main_process:
    print(describe_run(config["studies"], DEMO), file=sys.stderr)


rule report:
    input:
        **SECTIONS,
    output:
        # Demo and full runs share these, so switching assembles the page again and nothing else.
        page="results/report.html",
        provenance="results/provenance.json",
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        PYTHON_ENV
    params:
        config=config,
        logs=LOGS,
        versions=VERSIONS,
    script:
        "../scripts/report/page.py"


for study, section in SECTIONS.items():

    rule:
        name:
            study
        input:
            **{study: section},
        output:
            page=f"{RESULTS}/{study}/report.html",
        log:
            f"{LOGS}/{study}/page.log",
        localrule: True
        conda:
            PYTHON_ENV
        params:
            config=config,
            logs=LOGS,
            versions=VERSIONS,
        script:
            "../scripts/report/page.py"


def write_incomplete_report():
    """After a failure, report the studies that finished, and why the others did not."""
    dag, page = workflow.dag, rules.report.output.page
    unfinished = {str(path): job for job in dag.needrun_jobs() for path in job.output}
    failed = {}
    for study, section in SECTIONS.items():
        if section in unfinished:
            jobs = dag.bfs(dag.dependencies, unfinished[section])
            failed[study] = read_errors((log for job in jobs for log in job.log), STARTED)
    if page not in unfinished or not failed:
        return
    finished = {study: section for study, section in SECTIONS.items() if study not in failed}
    # Without this output, the next run cannot take the incomplete page for whole.
    Path(rules.report.output.provenance).unlink(missing_ok=True)
    try:
        write_page(page, finished, config, Path(LOGS), VERSIONS, failed)
        logger.error(f"Not finished: {', '.join(failed)}. {page} has the rest.")
    except OSError as error:
        logger.error(f"Error: cannot write {page}: {error.strerror}")


onsuccess:
    for job in workflow.dag.jobs:
        if page := job.output.get("page"):
            logger.info(f"The report is {page}")


onerror:
    write_incomplete_report()
