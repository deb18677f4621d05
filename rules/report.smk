# The report, a target for each study, and what is said before and after a run.

from importlib.metadata import version

from splicewise.report.page import write_page
from splicewise.workflow.outlook import describe_run
from splicewise.workflow.provenance import project_version, read_errors

SECTIONS = {study: section_outputs(study)["section"] for study in config["studies"]}
VERSIONS = {"Splicewise": project_version(ROOT), "Snakemake": version("snakemake")}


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


def unfinished_outputs():
    return {str(path) for job in workflow.dag.needrun_jobs() for path in job.output}


onstart:
    waiting = unfinished_outputs()
    logger.info(describe_run([s for s in SECTIONS if SECTIONS[s] in waiting], DEMO))


onsuccess:
    for job in workflow.dag.jobs:
        if page := job.output.get("page"):
            logger.info(f"The report is {page}")


onerror:
    waiting = unfinished_outputs()
    if rules.report.output.page in waiting:
        failed = {}
        for job in workflow.dag.needrun_jobs():
            for study in (s for s in SECTIONS if SECTIONS[s] in job.output):
                behind = workflow.dag.bfs(workflow.dag.dependencies, job)
                failed[study] = read_errors(log for step in behind for log in step.log)
        finished = {s: path for s, path in SECTIONS.items() if s not in failed}
        if failed:
            # Without this output, the next run cannot take the incomplete page for whole.
            Path(rules.report.output.provenance).unlink(missing_ok=True)
            page = rules.report.output.page
            try:
                write_page(page, finished, config, Path(LOGS), VERSIONS, failed)
                logger.error(f"Not finished: {', '.join(failed)}. {page} has the rest.")
            except OSError as error:
                logger.error(f"Error: cannot write {page}: {error.strerror}")
