"""What rport 0.1.0 stored opens whole, prints as it did, and can be used again."""

import io
import json
import pickle
import pickletools
from importlib.metadata import version

import numpy as np
import pytest
from matplotlib import pyplot

import rport as r
from tests.paths import DATA

STORED = DATA / "0.1.0"
PRINTED = json.loads((STORED / "printed.json").read_text("utf-8"))
PLOTS = sorted(path.stem for path in STORED.glob("plot-*.pickle"))
ARRESTS = r.datasets.load("USArrests").iloc[:12]
TABLES = {"named": ARRESTS, "numbered": ARRESTS.reset_index(drop=True)}
DRAWN_WITH = {"matplotlib": "3.9.0", "plotnine": "0.15.0", "mizani": "0.14.0"}

pytestmark = pytest.mark.filterwarnings("ignore:This figure was saved with matplotlib")


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


def from_rds(name):
    return r.readRDS(STORED / f"{name}.rds")


def printed(value, capsys):
    capsys.readouterr()
    r.print(value)
    return capsys.readouterr().out


@pytest.mark.parametrize("name", PRINTED)
def test_a_pickle_prints_as_it_did_and_pickles_again(name, capsys):
    value = unpickled(name)
    assert printed(value, capsys) == PRINTED[name]
    assert printed(pickle.loads(pickle.dumps(value)), capsys) == PRINTED[name]


@pytest.mark.parametrize("name", PRINTED)
def test_an_rds_file_holds_what_the_pickle_holds(name):
    assert r.assert_same(from_rds(name), unpickled(name)).difference == 0


@pytest.mark.parametrize("read", [unpickled, from_rds])
@pytest.mark.parametrize("kind", TABLES)
def test_results_can_be_used_again(kind, read):
    df = TABLES[kind]
    x = r.scale(df)
    assert r.attr(read(f"scale-{kind}"), "scaled:center").equals(r.attr(x, "scaled:center"))
    assert r.cutree(read(f"hclust-{kind}"), 3).equals(r.cutree(r.hclust(r.dist(x), "average"), 3))
    pca = read(f"prcomp-{kind}")
    np.testing.assert_allclose(r.predict(pca, df), pca.x, atol=1e-12)
    assert read(f"kmeans-{kind}").cluster.index.equals(df.index)


@pytest.mark.parametrize("read", [unpickled, from_rds])
@pytest.mark.parametrize("kind", TABLES)
def test_stored_results_name_the_right_rows(kind, read):
    df, fit = TABLES[kind], read(f"pam_of_dist-{kind}")
    assert df.loc[fit.medoids].equals(df.iloc[fit.id_med - 1])
    widths = fit.silinfo.widths
    assert fit.clustering.loc[widths.index].tolist() == widths["cluster"].tolist()


def test_the_generator_carries_on():
    # R: set.seed(1); runif(1)
    assert r.runif(1, rng=unpickled("rng"))[0] == pytest.approx(0.2655086631421, abs=1e-13)


def test_comparisons_functions_and_placeholders():
    assert unpickled("comparison").verdict == "identical"
    assert unpickled("clusGap-kmeans").FUNcluster is r.kmeans
    assert unpickled("clusGap-pam").FUNcluster is r.pam
    assert unpickled("clusGap-hcut").FUNcluster is r.hcut
    assert unpickled("read_from_r").B == 4
    assert "plot" in repr(unpickled("read_with_plot").clust_plot)


@pytest.mark.parametrize("name", PLOTS)
def test_a_stored_plot_keeps_its_data(name):
    plot = unpickled(name)
    assert plot.layers
    assert plot.data is None or len(plot.data)


@pytest.mark.skipif(
    any(version(name) != made_with for name, made_with in DRAWN_WITH.items()),
    reason="these libraries draw only their own version's pickles; .ci/run installs that version",
)
@pytest.mark.parametrize("name", [*PLOTS, "eclust_kmeans-named", "pheatmap-named"])
def test_a_stored_plot_is_drawn(name):
    stored = unpickled(name)
    if name.startswith("pheatmap"):
        figure = stored.figure
    else:
        figure = (stored if name in PLOTS else stored.clust_plot).draw()
    figure.savefig(picture := io.BytesIO(), format="raw", dpi=30)
    pyplot.close(figure)
    assert len(set(picture.getvalue())) > 20


@pytest.mark.parametrize("name", ["kmeans-named", "pam-numbered", "table", "rng", "comparison"])
def test_new_pickles_name_no_inner_module(name):
    texts = [str(argument) for _, argument, _ in pickletools.genops(pickle.dumps(unpickled(name)))]
    assert [text for text in texts if text.startswith("rport.")] == []
