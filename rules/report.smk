# The report, a target for each study, and the comparison of two runs.


include: "inputs/report.smk"


rule report:
    input:
        note_report_is_planned,
        **page_inputs(*SECTIONS),
    output:
        # All runs share these two, so switching assembles the page again and nothing else.
        page="results/report.html",
        provenance="results/provenance.json",
        kept=f"{KEPT}/report.html",
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        PYTHON_ENV
    params:
        **tracked("report/page", run=RUN),
    script:
        "../scripts/report/page.py"


for study in SECTIONS:

    rule:
        name:
            study
        input:
            **page_inputs(study),
        output:
            page=f"{RESULTS}/{study}/report.html",
            kept=f"{KEPT}/{study}.html",
        log:
            f"{LOGS}/{study}/page.log",
        localrule: True
        conda:
            PYTHON_ENV
        params:
            **tracked("report/page", run=RUN),
        script:
            "../scripts/report/page.py"


rule compare:
    input:
        compared_files,
    output:
        page=f"results/compare/{'-vs-'.join(COMPARED)}.html",
        table=f"results/compare/{'-vs-'.join(COMPARED)}.tsv",
    log:
        f"{LOGS}/compare.log",
    localrule: True
    conda:
        PYTHON_ENV
    params:
        **tracked("report/compare", names=COMPARED),
    script:
        "../scripts/report/compare.py"


rule summary:
    input:
        **SECTIONS,
    output:
        figure=f"{RESULTS}/summary/results.png",
        table=f"{RESULTS}/summary/results.md",
    log:
        f"{LOGS}/summary.log",
    localrule: True
    conda:
        PYTHON_ENV
    params:
        **tracked("report/summary", changes=CHANGES, demo=DEMO),
    script:
        "../scripts/report/summary.py"


if not (DEMO or CHANGES or IS_MODULE) and config["studies"] == DEFAULTS["studies"]:

    rule summary_in_docs:
        """Put the summary of a full run with the default settings in the manual and README."""
        input:
            **rules.summary.output,
        output:
            figure=project_file("docs/results.png"),
            table=project_file("docs/results.md"),
        log:
            f"{LOGS}/summary_in_docs.log",
        localrule: True
        conda:
            PYTHON_ENV
        params:
            # No output, which Snakemake would delete first.
            **tracked("report/publish", readme=project_file("README.md")),
        script:
            "../scripts/report/publish.py"


# A workflow that uses this one as a module has its own messages and handlers.
if not IS_MODULE:
    # Said now, not in `onstart`, which comes after conda's work and never in a dry run.
    say_what_to_expect()

    onsuccess:
        say_where_reports_are()

    onerror:
        write_incomplete_report()
