# The studies alone, which sweep.smk loads as a module for each further value of a sweep.


include: "common.smk"


for study in config["studies"]:

    include: f"{study}.smk"
