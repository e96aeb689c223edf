"""Two right ports of scripts/fixtures/segments.R."""

ON_RPORT = """\
import numpy as np
import pandas as pd
import rport as r
customers = pd.read_csv("fixtures/customers-synthetic.csv", keep_default_na=False, na_values="NA")
customers = customers.dropna()
measures = customers[["age", "income", "visits", "spend"]]
x = r.scale(measures)
pca = r.prcomp(measures, scale=True)
scores = pca.x.iloc[:, :2]
d = r.dist(x)
tree = r.hclust(d, "ward.D2")
groups = r.cutree(tree, k=4)
r.set_seed(7)
wss = [r.kmeans(x, k, nstart=3).tot_withinss for k in range(2, 6)]
km = r.kmeans(x, 5, nstart=2)
sil = r.silhouette(km.cluster, d)
mean_width = sil["sil_width"].mean()
typical_spend = customers.spend.groupby(km.cluster).mean()
agreement = r.table(groups, km.cluster)
medoids = r.pam(x, 3, metric="manhattan")
ranks = r.cor(measures, method="spearman")
"""

# Only the calls that draw, and those with no namesake, are rport's.
ON_SCIPY = """\
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
import rport as r
customers = pd.read_csv("fixtures/customers-synthetic.csv", keep_default_na=False, na_values="NA")
customers = customers.dropna()
measures = customers[["age", "income", "visits", "spend"]]
x = ((measures - measures.mean()) / measures.std()).to_numpy()
left, values, _ = np.linalg.svd(x, full_matrices=False)
scores = (left * values)[:, :2] * [-1, 1]
tree = linkage(pdist(x), "ward")
groups = fcluster(tree, 4, "maxclust")
r.set_seed(7)
wss = [r.kmeans(x, k, nstart=3).tot_withinss for k in range(2, 6)]
km = r.kmeans(x, 5, nstart=2)
sil = r.silhouette(km.cluster, r.as_dist(pdist(x)))
agreement = pd.crosstab(groups, km.cluster.to_numpy())
medoids = r.pam(x, 3, metric="manhattan")
ranks = measures.corr("spearman")
"""


def changed(port, old, new):
    """The port with one edit, and the line of that edit."""
    assert port.count(old) == 1
    return port.replace(old, new), port[: port.index(old)].count("\n") + 1
