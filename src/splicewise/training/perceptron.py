"""Small fully connected networks in PyTorch, and their way into a model file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import torch
from torch import Tensor, nn

from splicewise.sites.models.context.network import Network


@contextmanager
def seeded(seed: int, threads: int = 1) -> Iterator[None]:
    """PyTorch with a seed and a number of threads, both of which are restored afterwards."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(before)


def perceptron(sizes: Sequence[int], dropout: float = 0.0) -> nn.Sequential:
    """Rectified hidden layers, the first with dropout, then a linear one."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layer = nn.Linear(inputs, outputs)
        nn.init.normal_(layer.weight, std=(2 * inputs) ** -0.5)
        nn.init.zeros_(layer.bias)
        layers += [layer, nn.ReLU(), nn.Dropout(0 if layers else dropout)]
    return nn.Sequential(*layers[:-2])


def export(network: nn.Sequential) -> Network:
    layers = [layer for layer in network if isinstance(layer, nn.Linear)]
    weights = [layer.weight.detach().numpy().T for layer in layers]
    return Network(weights, [layer.bias.detach().numpy() for layer in layers])


def one_cycle(
    parameters: Iterable[Tensor], steps: int, rate: float, decay: float
) -> Callable[[Tensor], None]:
    """A function that takes one step down a loss. The rate warms up, then falls along a cosine."""
    optimiser = torch.optim.AdamW(parameters, rate, (0.9, 0.99), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, steps, pct_start=0.1, cycle_momentum=False
    )

    def descend(loss: Tensor) -> None:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()

    return descend
