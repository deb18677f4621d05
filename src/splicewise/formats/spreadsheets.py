"""Keeping text from being run as a formula when a table is opened in a spreadsheet."""

import re

# Positions such as "-3..+6" begin with a sign too, so a sign counts only before a name, a call
# or a link to another sheet or program.
FORMULA = re.compile(r"[\s\"]*([=@]|[-+](\s*[A-Za-z]|.*([A-Za-z]\s*\(|[|!])))", re.DOTALL)


def defuse_formula(text: str) -> str:
    """`text`, with the apostrophe that marks a cell as text if it could be taken for a formula.

    >>> [defuse_formula(text) for text in ("=1+1", "-1+SUM(A1)", "-3..+6", "-")]
    ["'=1+1", "'-1+SUM(A1)", '-3..+6', '-']
    """
    return f"'{text}" if FORMULA.match(text) else text
