source("inputs.R")
library(pheatmap)
pdf(NULL)

for (i in seq_len(count)) {
  x <- some_table(some_size(1, 20), some_size(1, 9))
  given <- list(
    scale = pick("none", "none", "row", "column"), cluster_rows = chance(0.8),
    cluster_cols = chance(0.8), clustering_method = one_of(linkages),
    clustering_distance_rows = one_of(c("correlation", distance_methods)),
    clustering_distance_cols = one_of(c("correlation", distance_methods)),
    cutree_rows = between(1, 4), kmeans_k = between(2, 3), breaks = c(-1, 0, 2),
    display_numbers = chance(0.3), angle_col = pick(0, 45, 90, 315)
  )
  often <- c(1, 1, 1, 0.7, 0.5, 0.5, 0.2, 0.1, 0.15, 0.3, 0.2)
  attempt(do.call("pheatmap", c(list(x), given[uniform(length(given)) < often], silent = TRUE)))
}
