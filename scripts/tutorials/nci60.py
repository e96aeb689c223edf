"""The NCI60 tutorial: PCA, k-means, trees and a heat map, on arrest rates and gene expression."""

import pandas as pd
from album import FIXTURES, Album, heading
from plotnine import aes, geom_point, ggplot

import rport as r

album = Album(__doc__)

heading("Arrest rates in 50 states")
states = r.datasets.load("USArrests")
r.print(states.index.to_numpy())
r.print(r.names(states))
print(r.summary(states))
r.print(states.apply(r.var))

heading("Their principal components")
pca = r.prcomp(states, scale=True)
r.print(r.names(pca))
r.print(pca.rotation)
r.print(pca.x.head(6))
album.add("biplot", r.biplot(pca))

pca.rotation, pca.x = -pca.rotation, -pca.x  # A component's sign is arbitrary.
album.add("biplot-mirrored", r.biplot(pca, scale=0))
print(r.summary(pca))
shares = pca.sdev**2 / (pca.sdev**2).sum()
album.add("scree", r.plot(shares, type="b", xlab="Component", ylab="Share of variance"))

heading("Cancer cell lines by gene expression")
nci60 = r.readRDS(FIXTURES / "NCI60.rds")
genes, cancer = nci60["data"], nci60["labs"]
print(r.table(cancer))
r.print(genes.shape)
genes_pca = r.prcomp(genes, scale=True)
plane = genes_pca.x[["PC1", "PC2"]].assign(cancer=cancer)
album.add("cell-lines", ggplot(plane, aes("PC1", "PC2", color="cancer")) + geom_point(size=3))

heading("A tree and k-means on all genes")
standard = r.scale(genes)
tree = r.hclust(r.dist(standard), method="complete")
drawn = r.plot(tree, labels=cancer, main="Complete linkage on all genes")
r.abline(h=135, col="red")
album.add("genes-tree", drawn)
by_tree = r.cutree(tree, 5)
print(r.table(by_tree, cancer))

r.set_seed(2)
by_means = r.kmeans(standard, centers=5, nstart=20).cluster
print(r.table(by_means, by_tree))
widths = r.silhouette(by_means, r.dist(standard))
r.print(r.summary(widths).avg_width)

heading("The same on the first five components")
scores = genes_pca.x.iloc[:, :5]
score_tree = r.hclust(r.dist(scores))
album.add("scores-tree", r.plot(score_tree, labels=cancer, main="The first five components"))
by_score_tree = r.cutree(score_tree, 4)
print(r.table(by_score_tree, cancer))

r.set_seed(3)
score_means = r.kmeans(r.scale(scores), 4, nstart=20)
print(r.table(score_means.cluster, by_score_tree))

heading("A heat map of the arrest rates, under the states' clusters")
arrests = r.scale(states)
state_tree = r.hclust(r.dist(arrests), method="complete")
album.add("states-tree", r.plot(state_tree))
clusters = pd.DataFrame({"cluster": r.cutree(state_tree, 4)})
by_crime = arrests.T
r.print(by_crime.apply(r.sd, axis=1))
album.add("heat-map", r.pheatmap(by_crime, cluster_rows=True, annotation_col=clusters))
