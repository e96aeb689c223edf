"""vegan's ``vegdist``."""

from typing import Any, Literal, TypeAlias

import numpy as np

from rport._core import allow
from rport._core.arguments import as_bool, as_float, choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.inputs import Matrix
from rport._core.labels import row_order
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike
from rport._runtime.threads import spans
from rport.stats.distances import Dist
from rport.vegan._indices import INDICES
from rport.vegan._standards import Options, first_cell, is_whole, standardized, transposed
from rport.vegan.decostand import is_data_frame, read_community, read_completion, read_extremes

IndexName: TypeAlias = Literal[
    "manhattan", "euclidean", "canberra", "clark", "bray", "kulczynski", "jaccard", "gower",
    "altGower", "morisita", "horn", "mountford", "raup", "binomial", "chao", "cao", "mahalanobis",
    "chisq", "chord", "hellinger", "aitchison", "robust.aitchison",
]  # fmt: skip
_NOISE = 1e-15  # R gives 0 for a Manhattan distance of 9e-16, and keeps one of 1e-15.
_TINY_UNITS = 1e-6  # In data below this, such a distance is far more than rounding.
_DISTANCES_PER_PIECE = 2**16
_PARAMETERS = ("x", "method", "binary", "diag", "upper", "na_rm")


def _allowances() -> list[allow.Allowance]:
    through_log = ("mountford", "binomial", "cao", "aitchison")
    kinds: dict[str, Any] = dict.fromkeys(through_log, allow.powers)
    kinds |= {"raup": allow.sums, "mahalanobis": allow.lapack, "robust.aitchison": allow.lapack}
    return [
        kind(among="all", at_least=1, when={"method": prefix + name})
        for name, kind in kinds.items()
        for prefix in ("", "binary ")
    ]


@r_function("vegan", allows=_allowances())
def vegdist(
    x: TableLike,
    method: IndexName | str = "bray",
    binary: bool = False,
    diag: bool = False,
    upper: bool = False,
    na_rm: bool = False,
    *,
    range_global: TableLike | None = None,
    pseudocount: float = 0,
    impute: bool = True,
    ropt: int = 3,
    niter: int = 5,
    tol: float = 1e-5,
) -> Dist:
    """Return the dissimilarities of community ecology between the rows of `x`.

    R: ``vegdist(x, "jaccard", binary = TRUE)``. rport: ``r.vegdist(x, "jaccard", binary=True)``.

    Parameters
    ----------
    x : table
        A row for each site, and a column for each species.
    method : str, default "bray"
        The index of two rows a and b, or the start of its name:

        - "bray": ``sum(abs(a - b)) / sum(a + b)``. "jaccard" is ``2 * bray / (1 + bray)``.
        - "manhattan", "euclidean": as in `dist`, but not scaled up for NA.
        - "canberra": the mean of ``abs(a - b) / (abs(a) + abs(b))`` over the species present.
        - "clark": the root mean square of ``(a - b) / (a + b)`` over the species present.
        - "kulczynski": 1 less the mean share of a site that ``minimum(a, b)`` makes up.
        - "gower": the mean absolute difference, with each column scaled to the range 1.
        - "altGower": the mean absolute difference over the species present.
        - "morisita", "horn": Morisita's overlap for counts, and Horn's form for any abundances.
        - "mountford", "raup": Mountford's index and Raup and Crick's, from presences alone.
        - "binomial", "cao", "chao": the binomial deviance, Cao's CYd, and Chao's Jaccard index.
        - "mahalanobis": the Euclidean distance once the columns are uncorrelated, with variance 1.
        - "chisq", "chord", "hellinger", "aitchison", "robust.aitchison": the Euclidean distance
          after `decostand` with "chi.square", "normalize", "hellinger", "clr" or "rclr".
    binary : bool, default False
        Whether to reduce the values to presence and absence first.
    diag, upper : bool, default False
        Whether the result prints its diagonal and its upper triangle.
    na_rm : bool, default False
        Whether a pair skips each column where either row has NA. Otherwise NA is an error.
    range_global : table, optional
        For "gower", the table whose ranges to use.
    pseudocount : float, default 0
        For "aitchison", a number to add to every value.
    impute, ropt, niter, tol : bool, int, int and float
        For "robust.aitchison", how to fill in zeros, as in `decostand`.

    Returns
    -------
    Dist
        The dissimilarities, with the labels of the rows, for `hclust`, `cmdscale`, `pam` and the
        rest. Its `maxdist` is that of two sites that share no species, or NaN if that varies.

    Notes
    -----
    The values are R's bit for bit, except where they pass through ``log`` or ``exp``, and for
    "raup" and "mahalanobis". As in R, a dissimilarity below 1e-15 becomes 0. Empty rows, negative
    values, and fractions where an index needs counts give warnings.

    Examples
    --------
    >>> import rport as r
    >>> sites = [[1, 0, 3, 2], [2, 5, 0, 1], [0, 1, 4, 7]]
    >>> r.vegdist(sites)
              1         2
    2 0.7142857
    3 0.4444444 0.8000000
    >>> for method in "canberra", "altGower", "horn", "cao", "chao":
    ...     print(method, r.vegdist(sites, method).values.round(3))
    canberra [0.667 0.675 0.854]
    altGower [2.5 2.  4. ]
    horn [0.806 0.148 0.73 ]
    cao [1.535 0.889 1.778]
    chao [0.621 0.225 0.078]
    """
    if isinstance(method, str) and method and "euclidian".startswith(method):
        method = "euclidean"
    method = choice(method, "method", tuple(INDICES))
    index, binary = INDICES[method], as_bool(binary, "binary")
    diag, upper = as_bool(diag, "diag"), as_bool(upper, "upper")
    sites = read_community(x)
    options = Options(
        as_bool(na_rm, "na_rm"),
        read_extremes(range_global, transposed(sites), 2) if method == "gower" else None,
        pseudocount=as_float(pseudocount, "pseudocount"),
        completion=read_completion(impute, ropt, niter, tol),
    )
    _check_abundances(sites, method, binary, options.na_rm)
    if binary:
        sites = standardized(sites, "pa", options)[0]
    if index.needs_counts:
        _check_counts(sites, method)
    if method == "aitchison":  # A missing ratio is skipped, where `decostand` would make it 0.
        options = options._replace(na_rm=False)
    if index.standardization:
        sites = standardized(sites, index.standardization, options)[0]
    values = index.measure(sites.values)
    _clear_noise(values, sites.values, index.has_units)
    return Dist(
        values,
        len(sites.values),
        sites.index,
        diag,
        upper,
        f"binary {method}" if binary else method,
        call=call_text("vegdist", _PARAMETERS, "x = x"),
        _indexed=row_order(x) is not None,
        maxdist=index.maxdist,
        _numbered=is_data_frame(x),
    )


def _check_abundances(x: Matrix, method: str, binary: bool, na_rm: bool) -> None:
    index, values = INDICES[method], x.values
    if not np.isfinite(values).all():
        if not na_rm and (missing := first_cell(x, np.isnan(values))):
            raise ValueError(f"`x` is missing (NA) in {missing}: pass `na_rm=True` to skip it")
        if not binary and (infinite := first_cell(x, np.isinf(values))):
            raise RefusedError(
                f"`x` is infinite in {infinite}, for which some of R's indices give plausible "
                "numbers: mend the value, or make it NA and pass `na_rm=True`"
            )
    negative = first_cell(x, values < 0)
    if negative and method == "hellinger" and not binary:
        raise RefusedError(
            f"`x` is negative in {negative}, which has no square root, and R would silently give "
            "the distance 0: use another `method`, such as 'chord'"
        )
    if negative and index.minds_negative:
        warn(f"`x` is negative in {negative}, so {method!r} may make no sense", DataWarning)
    if index.minds_empty and (empty := np.nansum(values, axis=1) == 0).any():
        warn(
            f"{x.row(int(empty.argmax()))} of `x` is empty, so its dissimilarities by {method!r} "
            "may make no sense: drop the empty rows",
            DataWarning,
        )
    if index.minds_absent_species and (absent := values.sum(axis=0) == 0).any():
        warn(
            f"{x.column(int(absent.argmax()))} of `x` is empty, which changes the dissimilarities "
            f"by {method!r}: drop the empty columns if that is not meant",
            DataWarning,
        )


def _clear_noise(distances: Floats, data: Floats, has_units: bool) -> None:
    """As in R, what is negative or next to nothing becomes 0, and NA earns a warning."""
    least = distances.min(initial=np.inf)
    if np.isnan(least):
        warn("some dissimilarities are missing (NA or NaN)", DataWarning)
    if least >= _NOISE:
        return
    if has_units and 0 < np.fmax.reduce(np.abs(data), axis=None, initial=0) < _TINY_UNITS:
        depart("R makes a distance below 1e-15 zero, however small the unit", WHOLE_RESULT)
        return
    for start, stop in spans(len(distances), _DISTANCES_PER_PIECE):
        piece = distances[start:stop]
        piece[piece < _NOISE] = 0


def _check_counts(x: Matrix, method: str) -> None:
    if not is_whole(x.values):
        warn(f"{method!r} is meant for counts, but `x` holds fractions", DataWarning)
    if method != "morisita":
        return
    if np.isnan(x.values).any():
        depart("R's Morisita index can fail on NA, even with na.rm", R_FAILS)
    if (sparse := ~(x.values > 1).any(axis=1)).any():
        warn(
            f"'morisita' needs some counts above 1, but {x.row(int(sparse.argmax()))} of `x` has "
            "none: use 'horn'",
            DataWarning,
        )
