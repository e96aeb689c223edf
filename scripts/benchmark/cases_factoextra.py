"""The calls of factoextra's tables, broom and Hopkins' statistic that the benchmark times."""

from collections.abc import Callable, Iterator
from functools import partial

from cases import Case, table

import rport as r
from rport._core import allow
from rport.check.bounds import Rules

FIVE_TIMES_R = 5


def observations(n: int, p: int) -> Case:
    pca = r.prcomp(table("clustered", n, p, frame=True), scale=True)
    rules = Rules((allow.sums("cos2"),))
    in_r = "factoextra::get_pca_ind(pca)"
    return Case(lambda: r.get_pca_ind(pca), in_r, {"pca": pca}, rules=rules)


def hopkins(n: int, p: int, drawn: int) -> Case:
    x = (table("clustered", n, p, frame=False) * 64).round() / 64  # R is right on such values.
    return Case(
        lambda: r.get_clust_tendency(x, drawn, graph=False, seed=1).hopkins_stat,
        f"factoextra::get_clust_tendency(x, {drawn}, graph = FALSE, seed = 1)$hopkins_stat",
        {"x": x},
        r_target=FIVE_TIMES_R,
        rules=Rules((allow.lapack(),)),
    )


def scores(n: int, p: int) -> Case:
    pca = r.prcomp(table("clustered", n, p, frame=True))
    return Case(lambda: r.tidy(pca)["value"].to_numpy(), "broom::tidy(pca)$value", {"pca": pca})


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    yield "get_pca_ind, 50,000 x 20 clustered", partial(observations, 50_000, 20)
    yield "get_clust_tendency, 500 of 4,000 x 10 clustered", partial(hopkins, 4000, 10, 500)
    yield "tidy of a PCA, 50,000 x 20 clustered", partial(scores, 50_000, 20)
