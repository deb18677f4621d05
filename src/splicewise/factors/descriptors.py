"""What the default model sees of a protein: composition, by kind of region, and its extremes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.factors.composition import compositions, shares
from splicewise.factors.rbf import Matrix
from splicewise.formats.proteins import AMINO_ACIDS, UNKNOWN, pack

# Model files name the descriptors that they were fitted to, so a change needs a new name.
DESCRIPTORS = "descriptors-1"


def _any_of(letters: str) -> list[float]:
    return [float(letter in letters) for letter in AMINO_ACIDS]


# Kyte and Doolittle 1982
_HYDROPATHY = [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5]
_HYDROPATHY += [3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7, -0.9, -1.3, 4.2]
# A value for each residue, and the width of the window that is summed. The first three find
# folded regions, membrane helices and signal peptides.
_TRACKS = [
    (_any_of("WFYILVCM"), 31),
    (_HYDROPATHY, 19),
    (_HYDROPATHY, 11),
    (_any_of("KR"), 11),
    (_any_of("DE"), 11),
    (_any_of("FY"), 15),
    *((_any_of(letters), 31) for letters in ("KRDE", "RS", "RGY", "RDE")),
]
# Whole tenths keep the running sums exact.
_VALUES = np.array([[*np.rint(np.multiply(values, 10)), 0] for values, _ in _TRACKS], np.int64)
_WIDTHS = np.array([width for _, width in _TRACKS])
_FOLDED, _MEMBRANE, _SIGNAL = range(3)
_FOLDED_FROM, _MEMBRANE_FROM, _SIGNAL_REACH = 0.25, 1.2, 35

# How much each column counts once it is standardised, in the order of `describe`
WEIGHTS = np.repeat(
    np.array([1, 2, 1, 0.5, 0.25], np.float32),
    [UNKNOWN, 1, len(_TRACKS) + 2, 2 * UNKNOWN, UNKNOWN**2],
)


def describe(sequences: Sequence[str]) -> Matrix:
    """A row of finite descriptors for each protein.

    >>> describe(["MK", "XXX"]).shape
    (2, 473)
    """
    residues, bounds = pack(sequences)
    peaks = np.zeros((len(sequences), len(_TRACKS)), np.float32)
    regions = np.zeros((len(sequences), 2, UNKNOWN + 1), np.float32)
    in_membrane = np.zeros((len(sequences), 1), np.float32)
    _slide(residues, bounds, _VALUES, _WIDTHS, peaks, regions, in_membrane)
    lengths = np.diff(bounds).astype(np.float32)[:, None]
    loose, folded = regions[:, 0, :UNKNOWN] / lengths, shares(regions[:, 1, :UNKNOWN])
    amino_acids, dipeptides = compositions(sequences)
    extents = [in_membrane / lengths, loose.sum(axis=1, keepdims=True)]
    # Roots even out the noise of counts, which grows with their size.
    roots = map(np.sqrt, (loose, folded, dipeptides))
    return np.hstack([np.sqrt(amino_acids), np.log(lengths), peaks, *extents, *roots])


@kernel
def _slide(
    residues: NDArray,
    bounds: NDArray,
    values: NDArray,
    widths: NDArray,
    peaks: NDArray,
    regions: NDArray,
    in_membrane: NDArray,
) -> None:
    """Find each track's highest window mean, and count residues by the region they lie in."""
    for row in range(len(bounds) - 1):
        protein = residues[bounds[row] : bounds[row + 1]]
        for track in range(len(widths)):
            value, half, unit = values[track], widths[track] // 2, 10 * widths[track]
            total, peak = 0, -5 * unit
            for residue in protein[:half]:
                total += value[residue]
            for at in range(min(len(protein), _SIGNAL_REACH) if track == _SIGNAL else len(protein)):
                if at + half < len(protein):
                    total += value[protein[at + half]]
                if at > half:
                    total -= value[protein[at - half - 1]]
                peak = max(peak, total)
                if track == _FOLDED:
                    regions[row, int(total >= _FOLDED_FROM * unit), protein[at]] += 1
                elif track == _MEMBRANE and total > _MEMBRANE_FROM * unit:
                    in_membrane[row, 0] += 1
            peaks[row, track] = peak / unit
