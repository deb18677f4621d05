"""What a run is expected to cost, said before it starts."""

import shutil

# CPU minutes and megabytes, downloads included, from nothing and with the default settings.
FULL_COSTS = {
    "donors": (1, 20),
    "boundaries": (1, 50),
    "factors": (55, 350),
    "genome": (1, 300),
    "variants": (2, 1100),
}
DEMO_COST = (1, 10)  # of each study
ENVIRONMENT_GB = 1.2


def describe_run(studies: list[str], demo: bool) -> str:
    """The time and disk that these studies should need."""
    costs = {study: DEMO_COST if demo else FULL_COSTS[study] for study in studies}
    minutes, megabytes = map(sum, zip(*costs.values(), strict=True))
    shares = ", ".join(f"{study} {cost[0]}" for study, cost in costs.items())
    return (
        f"From a fresh start with default settings, expect about {minutes} CPU minutes ({shares}), "
        f"shared among the cores, and {megabytes} MB of disk, with {ENVIRONMENT_GB} GB "
        f"more for each conda environment. {shutil.disk_usage('.').free / 1e9:.1f} GB is free."
    )
