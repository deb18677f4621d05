"""How far a training has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from tqdm import tqdm

Progress = Callable[[int, int], None]  # is told the steps taken, and the steps in all


def counter(progress: Progress | None, total: int) -> Callable[[], None]:
    """A function to call after each of `total` steps."""
    taken = count(1)
    return lambda: progress(next(taken), total) if progress else None


@contextmanager
def progress_bar(title: str, shown: bool) -> Iterator[Progress]:
    """A bar on standard error, if it is to be `shown` and that is a terminal."""
    with tqdm(desc=title, unit=" steps", leave=False, disable=None if shown else True) as bar:

        def advance(taken: int, total: int) -> None:
            bar.total = total
            bar.update(taken - bar.n)

        yield advance
