"""dendextend's ``dendlist``."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

import numpy as np

from rport._core.arguments import as_int
from rport._core.classed import Classed
from rport._core.layout import Layout, Stored
from rport._core.types import Numbers
from rport._format import list_text
from rport.stats.dendrogram import Dendrogram, checked_dendrogram
from rport.stats.tree import TreeLike


class DendList(list[Dendrogram], Classed):
    """A list of dendrograms: the result of `dendlist`.

    Attributes
    ----------
    names : list of str
        Each tree's name, or "" if it has none. ``trees["single"]`` picks a tree by its name.

    Examples
    --------
    >>> import rport as r
    >>> r.dendlist(complete=r.hclust(r.dist([0, 9, 1]))).names
    ['complete']
    """

    r_class: ClassVar[tuple[str, ...]] = ("dendlist",)
    drawn_by: ClassVar[str] = "rport:tanglegram"

    def __init__(self, trees: Iterable[Dendrogram] = (), names: Iterable[str] = ()) -> None:
        super().__init__(trees)
        self._names = list(names)

    @property
    def names(self) -> list[str]:
        return (self._names + [""] * len(self))[: len(self)]

    def __getitem__(self, at: Any) -> Any:
        return super().__getitem__(self.names.index(at) if isinstance(at, str) else at)

    @classmethod
    def from_layout(cls, stored: Stored) -> Self:
        names = stored.axes()[0] if "names" in stored.attribute_names else None
        return cls(map(Dendrogram.from_layout, stored.items()), () if names is None else names)

    def to_layout(self) -> Layout:
        trees = [tree.to_layout() for tree in self]
        for tree in trees:
            tree.attributes["class"] = "dendrogram"
        return Layout(trees, {"names": np.array(self.names) if any(self.names) else None})

    def __repr__(self) -> str:
        return self._text()

    def _text(self) -> str:
        heads = [f"${name}" if name else f"[[{at}]]" for at, name in enumerate(self.names, 1)]
        parts = [f"{head}\n{tree}\n" for head, tree in zip(heads, self, strict=True)]
        return "\n".join([*(parts or [list_text([])]), 'attr(,"class")', '[1] "dendlist"'])


def dendlist(
    *trees: TreeLike | DendList, which: Numbers | None = None, **named: TreeLike
) -> DendList:
    """Gather trees in a list, for `cor_dendlist`, `tanglegram` and `set`.

    R: ``dendlist(single = d1, ward = d2)``. rport: ``r.dendlist(single=d1, ward=d2)``.

    Parameters
    ----------
    *trees : tree or DendList
        Trees of any kind, and lists of them, which are joined.
    which : int or vector of int, optional
        Keep only these trees, counted from 1.
    **named : tree
        Trees with names.

    Returns
    -------
    DendList
        The trees, as dendrograms.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist([0, 9, 1])
    >>> len(r.dendlist(r.hclust(d), r.hclust(d, "single")))
    2
    """
    pairs: list[tuple[str, Any]] = []
    for tree in trees:
        pairs += zip(tree.names, tree, strict=True) if isinstance(tree, DendList) else [("", tree)]
    pairs += named.items()
    pairs = [pairs[at] for at in picked(pairs, which)]
    made = [checked_dendrogram(tree, name or "trees") for name, tree in pairs]
    return DendList(made, [name for name, _ in pairs])


def picked(trees: list[Any], which: Any) -> list[int]:
    """The positions of the trees that `which` numbers from 1, or of all."""
    if which is None:
        return list(range(len(trees)))
    return [as_int(number, "which", 1, len(trees)) - 1 for number in np.ravel(which)]
