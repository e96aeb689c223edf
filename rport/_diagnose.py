"""Explaining a table that is not numeric, above all one that `pandas.read_csv` misread."""

import pandas as pd

from rport.exceptions import RefusedError


def not_numeric(column: pd.Series, where: str) -> Exception:
    """The error for a column that holds something other than numbers."""
    present = column.dropna()
    if isinstance(column.dtype, pd.CategoricalDtype):
        first = f" (its first value is {present.iloc[:1].tolist()[0]!r})" if len(present) else ""
        return RefusedError(f"{where} is categorical, not numeric{first}: drop it or encode it")
    return RefusedError(f"{where} is not numeric: it holds {present.iloc[0]!r}")


def reject_misread(x: pd.DataFrame, name: str) -> None:
    """Refuse a numeric table whose shape shows that its file was misread."""
