import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from splicewise.formats.rows import Fixed, Labels, Spans, format_rows, format_table

NAMES = ["", "chr1", "gène"]
ROWS = st.tuples(st.integers(-(10**12), 10**12), st.floats(-1e6, 1e6, width=32), st.integers(0, 2))


@given(st.lists(ROWS, max_size=20), st.integers(0, 5))
def test_a_table_equals_python_formatting(rows, decimals):
    whole, real, codes = (np.array([row[i] for row in rows]) for i in range(3))
    text = format_table([whole, Fixed(real, decimals), Labels(codes, NAMES)]).decode()
    assert text == "".join(f"{w}\t{r:z.{decimals}f}\t{NAMES[c]}\n" for w, r, c in rows)


def test_spans_missing_values_and_signed_zero():
    spans = Spans(b"abcdef", np.array([0, 4]), np.array([3, 6]))
    numbers = Fixed(np.array([-0.001, np.inf]), 2, signed_zero=True, missing=b".")
    assert format_rows([spans, numbers, b";"]) == b"abc-0.00;ef.;"
