"""The expected files are those that FactoMineR 2.13 writes."""

import pandas as pd
import pytest

import rport as r

ARRESTS = r.datasets.load("USArrests")
FIT = r.PCA(ARRESTS.iloc[:3, :2], ncp=1, graph=False)
LAST_TABLES = """\
contrib
   ;Dim.1;
Alabama;52.9694;
Alaska;0.1882;
Arizona;46.8424;

dist
1.777037;0.2134577;1.672297;
svd
vs
1.408108;0.1312726;
U
   ;
;-1.2606;
;0.0751;
;1.1854;

V
   ;
;-0.7071;
;0.7071;

"""


def test_print_writes_every_table(tmp_path, capsys):
    path = tmp_path / "pca.csv"
    r.print(FIT, file=path, sep="|")
    written = path.read_text(encoding="utf-8")
    assert written.startswith("eig\n   |eigenvalue|percentage of variance|")
    assert written.endswith(LAST_TABLES.replace(";", "|"))
    assert capsys.readouterr().out == f'{FIT}\n[1] "All the results are in the file {path}"\n'


def test_summary_writes_whole_lines_and_prints_nothing(tmp_path, capsys):
    with r.options(width=20):
        r.summary(FIT, file=tmp_path / "pca.txt")
    assert (tmp_path / "pca.txt").read_text(encoding="utf-8").splitlines()[-3:] == [
        "           Dim.1    ctr   cos2   ",
        "Murder  | -0.996 50.000  0.991 | ",
        "Assault |  0.996 50.000  0.991 | ",
    ]
    assert not capsys.readouterr().out


def test_clusters_read_back_with_labels_that_hold_the_separator(tmp_path):
    data = ARRESTS.head(9).rename(index={"Alaska": 'far; "north"'})
    clusters = r.HCPC(r.PCA(data, graph=False), 3, graph=False)
    r.print(clusters, file=tmp_path / "clusters.csv")
    table = pd.read_csv(tmp_path / "clusters.csv", sep=";", skiprows=1, nrows=9, index_col=0)
    assert table.index.tolist() == data.index.tolist()
    assert table["clust"].tolist() == clusters.data_clust["clust"].astype(int).tolist()


def test_a_file_must_be_a_path():
    with pytest.raises(TypeError, match="`file` must be a path"):
        r.print(FIT, file=1)
