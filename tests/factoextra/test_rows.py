"""Rows keep their identity in factoextra's results and plots, under every kind of index."""

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from numpy.testing import assert_allclose

import rport as r
from tests.factoextra.drawn import layer, shades
from tests.indexes import INDEX_KINDS, make_table, shuffled

RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"
PLOTS = {
    "cluster": lambda df: r.fviz_cluster(r.kmeans(df, df.iloc[:3]), df),
    "cluster of an array": lambda df: r.fviz_cluster(r.kmeans(df, df.iloc[:3]), df.to_numpy()),
    "two columns": lambda df: r.fviz_cluster(r.hcut(df, 3), choose_vars=[1, 2]),
    "eclust": lambda df: r.eclust(df, "pam", 3).clust_plot,
    "biplot": lambda df: r.fviz_pca_biplot(r.prcomp(df)),
    "silinfo": lambda df: r.fviz_silhouette(r.hcut(df, 3)),
    "pam": lambda df: r.fviz_silhouette(r.pam(df, 3)),
    "silhouette": lambda df: r.fviz_silhouette(silhouette_of(df)),
    "sorted": lambda df: r.fviz_silhouette(r.sortSilhouette(silhouette_of(df))),
}


@pytest.fixture(params=INDEX_KINDS)
def df(request):
    return make_table(request.param)


def silhouette_of(df):
    return r.silhouette(r.hcut(df, 3).cluster, r.dist(df))


def by_sign(df):
    return pd.Series(np.where(df["a"] > 1, "red", "blue"), df.index)


def matched_or_refused(df, call):
    """A shuffle cannot be told from an array's order against a default index, and is refused."""
    if not df.index.equals(pd.RangeIndex(len(df))):
        return call(shuffled)
    with pytest.raises(r.RefusedError, match="sort_index"):
        call(shuffled)
    return call(lambda labelled: shuffled(labelled).sort_index())


@pytest.mark.parametrize("name", PLOTS)
def test_a_plots_rows_have_the_inputs_labels(name, df):
    data = PLOTS[name](df).data
    plain = PLOTS[name](df.set_axis([f"at {place}" for place in range(len(df))])).data
    rows = df.index[[int(label[3:]) for label in plain.index]]
    assert data.index.tolist() == data["name"].tolist() == rows.tolist()
    assert data.index.dtype == df.index.dtype
    assert_allclose(data.select_dtypes(float), plain.select_dtypes(float))


@pytest.mark.parametrize("name", ["cluster", "biplot", "silinfo", "sorted"])
def test_unnamed_rows_are_drawn_with_rs_numbers(name):
    data = PLOTS[name](make_table("default")).data
    assert data["label"].tolist() == [str(row + 1) for row in data.index]


def test_the_heat_maps_cells_have_the_inputs_labels(df):
    cells = r.fviz_dist(r.get_dist(df, "manhattan")).data
    apart = df.loc[cells["Var1"]].to_numpy() - df.loc[cells["Var2"]].to_numpy()
    assert_allclose(abs(apart).sum(axis=1), cells["value"])


@pytest.mark.parametrize("method", ["kmeans", "pam", "hclust"])
def test_eclusts_components_have_the_inputs_labels(method, df):
    fit = r.eclust(df, method, 3, stand=True, graph=False)
    cluster, widths = fit.clustering if method == "pam" else fit.cluster, fit.silinfo.widths
    assert cluster.index.equals(df.index)
    assert fit.data.index.equals(df.index)
    expected = r.silhouette(cluster, r.dist(fit.data)).sil_width
    assert widths["sil_width"].equals(expected.loc[widths.index].rename("sil_width"))


@pytest.mark.parametrize("columns", [1, 3])
def test_correlation_distances_have_the_inputs_labels(columns, df):
    assert r.as_matrix(r.get_dist(df.iloc[:, :columns], "spearman")).index.equals(df.index)


def test_an_added_layer_lines_up_with_the_users_columns(df):
    added = p9.geom_point(p9.aes(size=shuffled(df["a"].abs()))), p9.scale_size_identity()
    drawn = layer(r.fviz_pca_biplot(r.prcomp(df)) + list(added), "geom_point", -1)
    assert_allclose(drawn["size"], df["a"].abs())


@pytest.mark.parametrize("aesthetic", ["shape", "color", "fill"])
def test_added_groups_get_looks_of_their_own(aesthetic):
    df = make_table("default")
    plot = r.fviz_cluster(r.hcut(df, 3))
    own = layer(plot, "geom_point")[aesthetic].tolist()
    plot += p9.geom_point(p9.aes(**{aesthetic: by_sign(df)}))
    added = layer(plot, "geom_point", -1)[aesthetic]
    assert layer(plot, "geom_point")[aesthetic].tolist() == own
    assert (len(added.dropna()), len(set(added) - set(own))) == (len(df), 2)


@pytest.mark.parametrize("name", ["group", "cluster", "x", "label"])
def test_the_index_may_have_the_name_of_a_column(name):
    df = make_table("text").rename_axis(name)
    assert len(layer(r.fviz_cluster(r.hcut(df, 3), star_plot=True), "geom_point")) == len(df)


@pytest.mark.parametrize("argument", ["habillage", "col_ind", "fill_ind"])
def test_groups_are_matched_by_label(argument, df):
    def groups(arrange):
        plot = r.fviz_pca_biplot(r.prcomp(df), **{argument: arrange(by_sign(df))})
        return plot.data.select_dtypes("category").squeeze()

    assert matched_or_refused(df, groups).to_dict() == by_sign(df).to_dict()


def test_clusters_are_matched_by_label(df):
    def clusters(arrange):
        return r.fviz_cluster({"data": df, "cluster": arrange(by_sign(df))}).data["cluster"]

    assert matched_or_refused(df, clusters).to_dict() == by_sign(df).to_dict()


@pytest.mark.parametrize("form", [pd.Series, dict])
def test_leaf_colours_are_matched_by_label(form, df):
    tree = r.hclust(r.dist(df))

    def colours(arrange):
        plot = r.fviz_dend(tree, label_cols=form(arrange(by_sign(df))))
        return shades(layer(plot, "geom_leaf_labels").sort_values("x").color)

    assert matched_or_refused(df, colours) == shades(by_sign(df).loc[tree.ordered_labels])


def test_observations_are_selected_by_label(df):
    wanted = df.index[[5, 0]].tolist()
    plot = r.fviz_pca_biplot(r.prcomp(df), select_ind={"name": wanted})
    assert plot.data.index.tolist() == wanted


@pytest.mark.parametrize("form", [dict, pd.Series])
def test_palettes_are_matched_by_group(form):
    cut, by_group = r.hcut(make_table("text"), 3), {3: BLUE, 1: RED, 2: GREEN}
    points = layer(r.fviz_cluster(cut, palette=form(by_group)), "geom_point")
    assert shades(points.color) == cut.cluster.map(by_group).tolist()
    leaves = layer(r.fviz_dend(cut, k_colors=form(by_group)), "geom_leaf_labels")
    assert shades(leaves.color) == cut.cluster[leaves.label].map(by_group).tolist()
    with pytest.raises(r.RefusedError, match="group 3"):
        r.fviz_cluster(cut, palette=form({1: RED, 2: GREEN, 4: BLUE}))


def test_text_groups_are_in_rs_order():
    groups = ["b", "A", "a", "B", "10", "9"]
    plot = r.fviz_cluster({"data": make_table("text", n=6), "cluster": groups})
    assert plot.data["cluster"].cat.categories.tolist() == ["10", "9", "a", "A", "b", "B"]


def test_a_column_of_totals_is_no_row_of_totals():
    df = make_table("text").assign(Total=lambda table: table.sum(axis=1))
    assert len(layer(r.fviz_pca_biplot(r.prcomp(df)), "geom_segment")) == 4
