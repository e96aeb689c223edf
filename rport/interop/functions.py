"""The R functions that are recorded and replayed. A recording can run nothing else."""

from dataclasses import dataclass

_DATA = ("vector", "word", "matrix", "factor", "ordered", "data.frame")
_TABLES = (*_DATA, "tbl_df", "spec_tbl_df", "data.table")
_SCALED = ("dist", "table", "xtabs", "ts", "mts", "grouped_df", "other")
_RESULTS = (
    *("dist", "hclust", "kmeans", "prcomp", "silhouette", "pam", "clusGap"),
    *("summary.prcomp", "summary.silhouette", "summary.pam"),
)
_PRINTED = (*(kind for kind in _DATA if kind != "word"), "list", "table", "summaryDefault")


@dataclass(frozen=True)
class Function:
    """One R function, and how to record it."""

    package: str
    name: str
    python: str = ""
    """rport's name, if that is not R's with underscores for dots."""
    takes: tuple[str, ...] = ()
    """If given, only calls whose first argument has one of these classes are recorded."""
    general: bool = False
    """Used all over R, and so passed over when a package's code calls it."""
    draws: bool = False
    """May use the generator, whose state is then recorded."""
    prints: bool = False
    """Called for its output, which is recorded in place of its value."""
    keeps: tuple[str, ...] = ()
    """For a plot: the components that hold its numbers."""
    lapack: bool = False
    """Its numbers may pass through LAPACK, and then agree to 1e-10 of the largest."""
    library: bool = False
    """Its numbers pass through pow or log, and agree to 4 ulp."""

    @property
    def python_name(self) -> str:
        return self.python or self.name.replace(".", "_")


_LISTED = (
    Function("base", "scale", takes=(*_TABLES, *_SCALED), general=True),
    Function("stats", "dist"),
    Function("stats", "as.dist"),
    Function("base", "as.matrix", takes=("dist",), general=True),
    Function("stats", "hclust"),
    Function("stats", "cutree"),
    Function("stats", "kmeans", draws=True),
    Function("stats", "fitted", takes=("kmeans",), general=True),
    Function("stats", "prcomp", lapack=True),
    Function("stats", "predict", takes=("prcomp",), general=True, lapack=True),
    Function("stats", "cmdscale", lapack=True),
    Function("stats", "cophenetic"),
    Function("cluster", "silhouette"),
    Function("cluster", "sortSilhouette"),
    Function("cluster", "pam", draws=True),
    Function("cluster", "clusGap", draws=True, lapack=True),
    Function("cluster", "maxSE"),
    Function("base", "sample", takes=(*_DATA, "list"), general=True, draws=True),
    Function("base", "sample.int", python="sample", general=True, draws=True),
    Function("stats", "runif", general=True, draws=True),
    Function("stats", "rnorm", general=True, draws=True, library=True),
    Function("base", "table", takes=_TABLES, general=True),
    Function("stats", "var", takes=_TABLES, general=True),
    Function("stats", "cov", takes=_TABLES, general=True),
    Function("stats", "sd", takes=_TABLES, general=True),
    Function("stats", "cor", takes=(*_TABLES, "dist"), general=True),
    Function("stats", "quantile", takes=(*_TABLES, "dist"), general=True),
    Function("base", "summary", takes=(*_TABLES, "prcomp", "silhouette", "pam"), general=True),
    Function("base", "print", takes=(*_PRINTED, *_RESULTS), general=True, prints=True),
    Function("utils", "str", takes=(*_DATA, "list", *_RESULTS), general=True, prints=True),
    Function("factoextra", "eclust", draws=True),
    Function("factoextra", "hcut"),
    Function("factoextra", "get_dist"),
    Function("factoextra", "fviz_cluster", keeps=("data",), lapack=True),
    Function("factoextra", "fviz_silhouette", keeps=("data",)),
    Function("factoextra", "fviz_dist", keeps=("data",)),
    Function("factoextra", "fviz_nbclust", keeps=("data",), draws=True, lapack=True),
    Function("factoextra", "fviz_gap_stat", keeps=("data",)),
    Function("factoextra", "fviz_eig", keeps=("data",), draws=True, lapack=True),
    Function("factoextra", "fviz_screeplot", "fviz_eig", keeps=("data",), draws=True, lapack=True),
    Function("factoextra", "fviz_pca_biplot", keeps=("data",), lapack=True),
    Function("pheatmap", "pheatmap", keeps=("tree_row", "tree_col", "kmeans"), draws=True),
    Function("dendextend", "entanglement", library=True),
    Function("dendextend", "cor_cophenetic"),
)

FUNCTIONS = {each.name: each for each in _LISTED}
