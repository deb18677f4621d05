"""The long part of training: gradient descent over tiles, which resumes after a kill."""

from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from splicewise.formats.files import atomic_path
from splicewise.training.deep.network import Learner
from splicewise.training.deep.tiles import Tiles
from splicewise.training.progress import Progress

BATCH = 24  # tiles
RATE, DECAY = 0.004, 0.1
LOSS_WEIGHTS = (0.1, 0.6, 0.4)  # of the log odds of a site alone, and after each round


def descend(
    learner: Learner,
    tiles: Tiles,
    steps: int,
    seed: int,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Train in place. `checkpoint` is written after each pass, and read if it is this run's."""
    matrices, vectors = ([p for p in learner.parameters() if (p.ndim > 1) == big] for big in (1, 0))
    groups: list[dict] = [{"params": matrices}, {"params": vectors, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, RATE, (0.9, 0.99), weight_decay=DECAY, fused=True)
    run, step = [steps, seed, len(tiles.bases), int(tiles.starts.sum())], 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, "cpu", weights_only=True)
        if saved["run"] == run:
            learner.load_state_dict(saved["learner"])
            optimiser.load_state_dict(saved["optimiser"])
            step, tiles.chances = saved["step"], saved["chances"].numpy()
    while step < steps:
        rng = np.random.default_rng([seed, step])
        for chosen in tiles.one_pass(BATCH, rng)[: steps - step]:
            for group in optimiser.param_groups:
                group["lr"] = RATE * min((step + 1) / 100, 1, (1 - step / steps) / 0.7)
            batch = tiles.batch(chosen, rng)
            odds = learner(batch)
            targets, weights = (torch.from_numpy(each).to(odds[0]) for each in batch[-2:])
            losses = (
                share * binary_cross_entropy_with_logits(each, targets, weights, reduction="sum")
                for share, each in zip(LOSS_WEIGHTS, odds, strict=True)
            )
            optimiser.zero_grad()
            (torch.stack([*losses]).sum() / BATCH).backward()
            torch.nn.utils.clip_grad_norm_(learner.parameters(), 2.0)
            optimiser.step()
            tiles.note(chosen, batch, odds[1].detach().sigmoid().cpu().numpy())
            step += 1
            if progress:
                progress(step, steps)
        if checkpoint:
            state: dict = {"learner": learner.state_dict(), "optimiser": optimiser.state_dict()}
            state |= {"run": run, "step": step, "chances": torch.from_numpy(tiles.chances)}
            with atomic_path(checkpoint) as partial, partial.open("wb") as stream:
                torch.save(state, stream)
