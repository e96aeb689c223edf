"""A table whose rows R names by numbers, where rport gives the observations' own labels."""

import pandas as pd

from rport import _format
from rport._core.pickling import PublicClass


class NumberedMatrix(pd.DataFrame, metaclass=PublicClass):
    """A DataFrame indexed by the observations' own labels, whose rows R names by numbers.

    `as_matrix`, `fitted` and `predict` can return one. `print` and `saveRDS` give it R's names.
    Whatever is computed from it is a plain DataFrame, with only the labels that pandas shows.

    Examples
    --------
    >>> import rport as r
    >>> square = r.as_matrix(r.dist([0, 3]))
    >>> square.index.tolist()
    [0, 1]
    >>> r.print(square)
      1 2
    1 0 3
    2 3 0
    """

    _metadata = ["_renamings"]  # noqa: RUF012  # pandas pickles the attributes that this names.
    _renamings: tuple[tuple[int, pd.Index, pd.Index], ...] = ()  # An axis, its labels, R's names.

    def as_in_r(self) -> pd.DataFrame:
        """A plain frame with R's names. An axis that was given other labels keeps those."""
        table = pd.DataFrame(self)
        table.attrs = self.attrs
        for axis, labels, names in self._renamings:
            if table.axes[axis].equals(labels):
                table = table.set_axis(names, axis="columns" if axis else "index")
        return table

    def _text(self, digits: int | None = None) -> str:
        return _format.value_text(self.as_in_r(), digits)


def numbered(
    table: pd.DataFrame, rows: pd.Index, columns: pd.Index | None = None
) -> NumberedMatrix:
    """`table`, not copied, with R's names for its `rows` and perhaps for its `columns`."""
    made = NumberedMatrix(table)
    made.attrs = table.attrs
    made._renamings = tuple(
        (axis, table.axes[axis], names)
        for axis, names in enumerate((rows, columns))
        if names is not None
    )
    return made
