"""`options(factoextra="1.0.7")` against that version's values (scripts/factoextra_1.0.7.R)."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rport as r
from tests.factoextra.drawn import close, layer
from tests.paths import ROOT

R = r.readRDS(ROOT / "fixtures" / "factoextra-1.0.7.rds")
STATES = r.scale(r.datasets.load("USArrests"))
FLOWERS = r.datasets.load("iris").iloc[:, :4]


def sweep(*args, **kwargs):
    return r.fviz_nbclust(STATES, *args, k_max=7, nboot=4, **kwargs).data


def eclust(*args, **kwargs):
    return r.eclust(STATES, *args, graph=False, **kwargs)


def hopkins(*args, **kwargs):
    return r.get_clust_tendency(*args, graph=False, **kwargs).hopkins_stat


CALLS = {
    "wss": lambda: sweep(r.kmeans, "wss")["y"],
    "silhouette": lambda: sweep(r.kmeans, nstart=2)["y"],
    "gap": lambda: sweep(r.kmeans, "gap_stat")["gap"],
    "wss_of_tree": lambda: sweep(r.hcut, "wss")["y"],
    "eclust": lambda: eclust("kmeans", 5).cluster,
    "eclust_seed": lambda: eclust("kmeans", 5, seed=2).cluster,
    "eclust_gap": lambda: eclust("pam", k_max=5, nboot=3).clustering,
    "eclust_tree": lambda: eclust("hclust", 3).cluster,
    "hcut": lambda: r.hcut(STATES, 1).cluster,
    "hopkins": lambda: hopkins(FLOWERS, 100),
    "hopkins_seed": lambda: hopkins(STATES, 20, seed=5),
    "hopkins_repeats": lambda: hopkins(pd.concat([STATES, STATES]), 60),
}


@pytest.fixture(autouse=True)
def old_version():
    with r.options(factoextra="1.0.7"):
        yield


@pytest.mark.parametrize("name", R["calls"])
def test_a_call_gives_its_value_and_leaves_its_stream(name):
    r.set_seed(7)
    close(CALLS[name](), R["calls"][name]["value"])
    assert r.runif(1)[0] == R["calls"][name]["next_draw"]


@pytest.mark.parametrize("name", ["wss", "eclust", "hopkins_seed"])
def test_the_current_version_leaves_another_stream(name):
    r.set_seed(7)
    with r.options(factoextra="2.0.0"):
        CALLS[name]()
    assert r.runif(1)[0] != R["calls"][name]["next_draw"]


def test_a_stream_of_ones_own_is_seeded_in_place_of_the_shared_one():
    r.set_seed(1)
    expected = r.runif(1)
    r.set_seed(1)
    own = r.RNG(7)
    close(sweep(r.kmeans, "wss", rng=own)["y"], R["calls"]["wss"]["value"])
    assert r.runif(1, rng=own)[0] == R["calls"]["wss"]["next_draw"]
    assert r.runif(1) == expected


def test_contributions_have_its_last_bits():
    assert_array_equal(r.get_pca_var(R["pca"]).contrib, R["var"])
    assert_array_equal(r.get_pca_ind(R["pca"]).contrib, R["ind"])


def test_arrows_and_titles_are_its_own():
    arrows = layer(r.fviz_pca_biplot(R["pca"], axes=[3, 1]), "geom_segment")
    close(arrows[["xend", "yend"]], R["arrows"])
    assert r.fviz_nbclust(STATES, r.hcut, k_max=3).labels.title == R["title"]


def test_hopkins_is_free_of_the_datas_units():
    with r.options(factoextra="2.0.0"):
        wide = np.tile(STATES.to_numpy(), 100)
        close(hopkins(wide * 1e6, 10, seed=1), hopkins(wide, 10, seed=1))


def test_another_version_is_refused():
    with pytest.raises(ValueError, match="`factoextra`"):
        r.options(factoextra="1.0.5")
