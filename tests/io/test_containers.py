"""R's columns and containers in Python. The values are those of tests/data/workspace.R."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.io.unserialize import read_workspace


def test_a_whole_analysis_without_r(data, tmp_path):
    objects = r.load(data / "workspace.RData")
    visits, km, pca = objects["visits"], objects["km"], objects["pca"]
    assert visits["day"][2] == pd.Timestamp("2024-02-29")
    assert f"{visits['seen'][0]:%F %H:%M}" == "2024-02-27 00:30"
    assert list(visits["shop"].cat.categories) == ["south", "north"]
    assert objects["model"].r_class == ("lm",)
    assert list(objects["model"].coefficients.index) == ["(Intercept)", "items", "shopnorth"]

    joined = visits.assign(cluster=km.cluster, branch=r.cutree(objects["hc"], 2))
    assert joined["cluster"].tolist() == joined["branch"].tolist() == [1, 1, 1, 2, 2, 2, 1, 2]
    assert joined.groupby("cluster")["spent"].mean().tolist() == objects["means"].tolist()
    scores = r.predict(pca, objects["new"])
    np.testing.assert_allclose(scores, objects["predicted"], rtol=0, atol=1e-12)

    r.save(objects | {"joined": joined, "scores": scores}, tmp_path / "out.RData")
    back = r.load(tmp_path / "out.RData")
    pd.testing.assert_frame_equal(back["joined"], joined)
    before, after = read_workspace(data / "workspace.RData"), read_workspace(tmp_path / "out.RData")
    for name, value in before.items():
        assert r.assert_same(after[name], value).verdict == "identical"


def test_times(containers):
    table = containers["columns"]
    assert table["wait"].tolist() == [pd.Timedelta(days=10.5), pd.NaT, pd.Timedelta(hours=16.8)]
    assert table["clock"].dt.total_seconds()[:2].tolist() == [1, 3600.5]
    assert table["far"].to_numpy().astype("M8[D]").astype(str).tolist() == [
        "0001-01-01",
        "9999-12-31",
        "NaT",
    ]
    assert table["endless"].tolist() == [-np.inf, pd.Timestamp("1970-01-01"), np.inf]
    assert table["summer"][0].isoformat() == "2021-07-01T12:00:00.250000+02:00"
    assert table["local"][1].timestamp() == pytest.approx(1e9 + 0.1, abs=1e-6)
    assert table["fields"][1].isoformat() == "2021-01-01T00:30:00+01:00"
    assert table["fields"].isna().tolist() == [False, False, True]


def test_other_columns(containers):
    table = containers["columns"]
    assert table["listed"][1].tolist() == [2, 3]
    assert table["listed"][2] == {"a": "a"}
    assert (table["pair.a"].tolist(), table["pair.b"].tolist()) == ([0.5, 1, 1.5], [4, 5, 6])
    assert table["inner.p"].tolist() == [1, 2, 3]
    assert table["unsure"].tolist() == ["a", "<NA>", "b"]
    assert table["answer"].tolist() == [1, 2, 7]
    assert r.attr(table["answer"], "labels").to_dict() == {"no": 1, "yes": 2}
    assert table["id"].tolist() == [2**53 + 1, pd.NA, -1]
    assert table["z"][2] == 2 + 3j
    assert containers["odd"]["month"].tolist() == [2000, 2000.5]


def test_the_matrix_package(containers):
    assert len(containers["matrices"]) == 16
    for name, matrix in containers["matrices"].items():
        np.testing.assert_array_equal(np.asarray(matrix, float), containers["dense"][name], name)
    sparse = containers["matrices"]["dgCMatrix 1"]
    assert (list(sparse.index), sparse.sparse.density) == (["a", "b", "c"], pytest.approx(5 / 9))


def test_arrays(containers):
    assert containers["series"].index.tolist() == [2000.25, 2000.5, 2000.75]
    assert containers["cube"].sel(side="b").to_numpy().tolist() == [[2, 6], [4, 8]]
    assert containers["counts"].sel(Class="Crew", Survived="Yes").sum() == 212
    assert containers["dates"].iloc[0, 1] == pd.Timestamp("2020-01-03")
    assert containers["cells"].iloc[0, 1].tolist() == [2, 3]


def test_text_that_r_stores_lazily(containers):
    assert containers["lazy"]["fixed"].tolist() == ["100000", "0.0000001"]
    digits = ["1e+05", "0.3", "123456789012345680", "NaN", None]
    assert containers["lazy"]["digits"].tolist() == digits


@pytest.mark.parametrize("passage", [lambda x: x, lambda x: pickle.loads(pickle.dumps(x))])
def test_inert_values(containers, passage):
    point, counter = passage(containers["point"]), passage(containers["counter"])
    assert (point.r_class, point.r_type, point.keys()) == (("Point",), "S4 object", ["x", "tag"])
    assert point.x.tolist() == [1, 2]
    assert counter["body"] == "count + by"
    assert counter["environment"]["self"]["count"] == 2
    partly_named = passage(containers["partly_named"])
    assert (type(partly_named["tree"]), partly_named[2]) == (r.HClust, 2)
    with pytest.raises(KeyError, match="no part 'bush'"):
        partly_named["bush"]


def test_added_components_stay(containers, there_and_back):
    km = containers["fits"]["km"]
    assert km["means"].tolist() == [15, 45]
    km["note"] = "checked"
    assert there_and_back(km).keys()[-2:] == ["means", "note"]


def test_a_frame_and_its_fits_have_the_same_labels(containers):
    kept, fits = containers["kept"], containers["fits"]
    assert containers["whole"].index.equals(pd.RangeIndex(5))
    assert kept.index.tolist() == ["1", "2", "4", "5"]
    for labels in observations_of(fits):
        assert labels.tolist() == kept.index.tolist()
    assert kept.groupby(fits["km"].cluster)["v"].mean().tolist() == [15, 45]
    assert fits["km"].centers.index.tolist() == [1, 2]


@pytest.mark.filterwarnings("ignore::rport.DataWarning")
def test_row_numbers_become_positions_and_back(data, saved):
    objects = r.load(data / "containers.RData", row_numbers=True)
    whole, kept, fits = objects["whole"], objects["kept"], objects["fits"]
    pd.testing.assert_frame_equal(kept, whole.dropna())
    for labels in observations_of(fits):
        assert labels.tolist() == [0, 1, 3, 4]
    assert whole.loc[fits["pam"].medoids.index].equals(fits["pam"].medoids)
    assert sorted(fits["pam"].silinfo.widths.index) == [0, 1, 3, 4]

    ours = whole.dropna()
    assert saved(ours, row_numbers=True).attribute("row.names").data.tolist() == [1, 2, 4, 5]
    assert saved(ours).attribute("row.names").data == ["0", "1", "3", "4"]
    fit = saved(r.kmeans(ours, ours.iloc[[0, 2]]), row_numbers=True).components()
    assert fit["cluster"].names == ["1", "2", "4", "5"]
    assert fit["centers"].attribute("dimnames").data[0].data == ["1", "2"]


@pytest.mark.parametrize("index", [range(6), [0, 1, 3, 4, 7, 9], [5, 3, 0, 1, 2, 4]])
def test_row_numbers_there_and_back(index, there_and_back):
    x = r.datasets.load("USArrests")[:6].set_axis(pd.Index(index))
    fits = there_and_back(
        {"km": r.kmeans(x, x[:2]), "hc": r.hclust(r.dist(x)), "pam": r.pam(r.dist(x), 2), "x": x},
        row_numbers=True,
    )
    for labels in (fits["x"].index, fits["km"].cluster.index, r.cutree(fits["hc"], 2).index):
        assert labels.tolist() == list(index)
    assert fits["pam"].medoids.equals(r.pam(r.dist(x), 2).medoids)
    assert fits["pam"].silinfo.widths.index.equals(r.pam(r.dist(x), 2).silinfo.widths.index)


def observations_of(fits):
    pam = fits["pam"].clustering.index
    return [fits["km"].cluster.index, fits["hc"].labels, fits["d"].labels, fits["pca"].x.index, pam]
