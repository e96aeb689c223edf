# What factoextra 1.0.7 gives, for tests/factoextra/test_old_version.py. From the project's root:
#
#   micromamba create -p old-r -c conda-forge r-base=4.3.3 r-factoextra=1.0.7 r-cluster
#   old-r/bin/Rscript scripts/factoextra_1.0.7.R
stopifnot(packageVersion("factoextra") == "1.0.7")
suppressPackageStartupMessages({
  library(cluster)
  library(factoextra)
})
pdf(NULL)
states <- scale(USArrests)
flowers <- iris[1:4]

# A call's value after the caller's own seed, and the number that the caller then draws.
after_seed <- function(value) {
  set.seed(7)
  list(value = as.vector(value), next_draw = runif(1))
}
sweep_of <- function(...) fviz_nbclust(states, ..., k.max = 7, nboot = 4)$data
hopkins <- function(...) get_clust_tendency(..., graph = FALSE)$hopkins_stat
calls <- list(
  wss = after_seed(sweep_of(kmeans, "wss")$y),
  silhouette = after_seed(sweep_of(kmeans, nstart = 2)$y),
  gap = after_seed(sweep_of(kmeans, "gap_stat")$gap),
  wss_of_tree = after_seed(sweep_of(hcut, "wss")$y),
  eclust = after_seed(eclust(states, "kmeans", 5, graph = FALSE)$cluster),
  eclust_seed = after_seed(eclust(states, "kmeans", 5, graph = FALSE, seed = 2)$cluster),
  eclust_gap = after_seed(eclust(states, "pam", k.max = 5, nboot = 3, graph = FALSE)$clustering),
  eclust_tree = after_seed(eclust(states, "hclust", 3, graph = FALSE)$cluster),
  hcut = after_seed(hcut(states, 1)$cluster),
  hopkins = after_seed(hopkins(flowers, 100)),
  hopkins_seed = after_seed(hopkins(states, 20, seed = 5)),
  hopkins_repeats = after_seed(hopkins(rbind(states, states), 60))
)

# The fit is stored too, so that nothing depends on the signs of this R's LAPACK.
pca <- prcomp(USArrests[1:21, ], scale. = TRUE)
biplot <- fviz_pca_biplot(pca, axes = c(3, 1))
is_arrow <- vapply(biplot$layers, function(each) inherits(each$geom, "GeomSegment"), NA)
saveRDS(list(
  calls = calls, pca = pca, var = get_pca_var(pca)$contrib, ind = get_pca_ind(pca)$contrib,
  arrows = ggplot2::layer_data(biplot, which(is_arrow))[c("xend", "yend")],
  title = fviz_nbclust(states, hcut, k.max = 3)$labels$title
), "fixtures/factoextra-1.0.7.rds")
