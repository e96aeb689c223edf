"""How rport 0.1.0 made this folder, on its oldest dependencies. The files are never remade.

`printed.json` holds what 0.1.0 printed for each value.
"""

import contextlib
import io
import json
import pickle
from pathlib import Path

import numpy as np

import rport as r

HERE = Path(__file__).parent
named = r.datasets.load("USArrests").iloc[:12]
values = {}
for kind, df in {"named": named, "numbered": named.reset_index(drop=True)}.items():
    r.set_seed(1)
    x = r.scale(df)
    d = r.dist(x)
    km, pca, medoids = r.kmeans(x, 3), r.prcomp(df, scale=True), r.pam(x, 3)
    sil = r.silhouette(km.cluster, d)
    results = {
        "scale": x,
        "dist": d,
        "as_matrix": r.as_matrix(d),
        "hclust": r.hclust(d, "average"),
        "kmeans": km,
        "prcomp": pca,
        "prcomp_of_scaled": r.prcomp(x, center=False),
        "prcomp_formula": r.prcomp("~ .", data=df.mask(df == 294)),
        "prcomp_summary": r.summary(pca),
        "cmdscale": r.cmdscale(d, eig=True),
        "silhouette": sil,
        "silhouette_sorted": r.sortSilhouette(sil),
        "silhouette_summary": r.summary(sil),
        "pam": medoids,
        "pam_of_dist": r.pam(d, 3, keep_diss=True),
        "pam_summary": r.summary(medoids),
        "silinfo": medoids.silinfo,
        "hcut": r.hcut(x, 3),
        "eclust_kmeans": r.eclust(x, "kmeans", 3),
        "eclust_pam": r.eclust(x, "pam", 3),
        "eclust_hclust": r.eclust(x, "hclust", 3),
        "pheatmap": r.pheatmap(x, silent=True),
    }
    values |= {f"{name}-{kind}": value for name, value in results.items()}
values |= {
    "clusGap-kmeans": r.clusGap(x, r.kmeans, 3, B=4),
    "clusGap-pam": r.clusGap(x, r.pam, 3, B=4),
    "clusGap-hcut": r.clusGap(x, r.hcut, 3, B=4),
    "table": r.table(km.cluster),
    "table-crossed": r.table(km.cluster, medoids.clustering),
    "summary": r.summary(df.Murder),
    "summary-factor": r.summary(km.cluster.astype("category")),
    "summary-frame": r.summary(df),
}
printed = {}
for name, value in values.items():
    r.saveRDS(value, HERE / f"{name}.rds")
    with contextlib.redirect_stdout(io.StringIO()) as text:
        r.print(value)
    printed[name] = text.getvalue()

values |= {
    "rng": r.RNG(1),
    "comparison": r.assert_same(np.ones(2), np.ones(2)),
    "read_from_r": r.readRDS(HERE / "clusGap-pam.rds"),
    "read_with_plot": r.readRDS(HERE / "eclust_kmeans-named.rds"),
    "plot-cluster": r.fviz_cluster(km, x, repel=True),
    "plot-dend": r.fviz_dend(results["hcut"], rect=True),
    "plot-circular": r.fviz_dend(results["hcut"], type="circular"),
    "plot-dist": r.fviz_dist(d),
    "plot-silhouette": r.fviz_silhouette(sil, label=True),
    "plot-nbclust": r.fviz_nbclust(x, r.kmeans, k_max=4),
    "plot-eig": r.fviz_eig(pca),
    "plot-biplot": r.fviz_pca_biplot(pca, col_ind=km.cluster.astype("category")),
}
for name, value in values.items():
    (HERE / f"{name}.pickle").write_bytes(pickle.dumps(value))
(HERE / "printed.json").write_text(json.dumps(printed, indent=1), "utf-8")
