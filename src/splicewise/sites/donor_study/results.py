from splicewise.evaluation.results import Tables, read_tables, write_tables  # noqa: F401
