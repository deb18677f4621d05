"""The copy of each named run's results in results/runs/NAME/."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from splicewise_studies.workflow.provenance import trace
from splicewise_studies.workflow.reuse import copy, reserved
from splicewise_studies.workflow.settings import STUDIES, settings_of


def keep_run(folder: Path, sections: Mapping[str, str], config: Mapping[str, Any]) -> None:
    """Copy each study's results and settings, but no file that an earlier run left among them."""
    outputs = [Path(file) for job in trace(list(sections.values()))[0] for file in job["outputs"]]
    with reserved(folder):
        for study in sections.keys() & STUDIES:
            origin, target = Path(sections[study]).parent, folder / study
            shutil.rmtree(target, ignore_errors=True)
            for file in (file for file in outputs if file.is_relative_to(origin)):
                kept = target / file.relative_to(origin)
                kept.parent.mkdir(parents=True, exist_ok=True)
                copy(file, kept)
            # Written last, since it is what marks the study as kept.
            (target / "settings.json").write_text(json.dumps(settings_of(config, study), indent=2))
