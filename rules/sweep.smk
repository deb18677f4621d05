# A list of values for one setting. The run itself has the first; the others get a folder each.

import re

SWEEP_SECTIONS = {}

if SWEEP:
    folders = [RESULTS]
    for label, point in list(zip(SWEEP.labels, SWEEP.points))[1:]:
        point_folder = "-".join([SWEEP.key, *re.findall(r"[\w.-]+", label)])
        point_module = f"sweep{len(folders)+1}_"
        folders.append(f"{RESULTS}/sweep/{point_folder}")

        module:
            name: point_module
            snakefile:
                "sweep_point.smk"
            config:
                point | {"studies": SWEEP.studies, "sweep_point": point_folder}

        use rule * from point_module as point_module*

    for study in SWEEP.studies:
        SWEEP_SECTIONS[study] = section_outputs(f"{study}/sweep")["section"]

        rule:
            name:
                f"{study}_sweep"
            input:
                [f"{folder}/{study}/section.json" for folder in folders],
            output:
                **section_outputs(f"{study}/sweep"),
            log:
                f"{LOGS}/{study}/sweep.log",
            localrule: True
            conda:
                PYTHON_ENV
            params:
                **tracked("report/sweep", setting=SWEEP.key, labels=SWEEP.labels),
            script:
                "../scripts/report/sweep.py"
