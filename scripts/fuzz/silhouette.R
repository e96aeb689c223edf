# Generated calls of silhouette, its summary and sortSilhouette.
source("inputs.R")
library(cluster)

for (i in seq_len(ceiling(count / 1.4))) {
  d <- some_dist(some_size(2, 60))
  n <- attr(d, "Size")
  if (chance(0.03)) d[between(1, length(d))] <- pick(NA, Inf)
  labels <- between(1, pick(2, 3, 6, n), if (chance(0.03)) n + 1 else n) * pick(1, 1, 1, 3, -1, 0.5)
  square <- matrix(0, n, n)
  square[lower.tri(square)] <- d
  square <- square + t(square)
  widths <- attempt(pick(silhouette(labels, d), silhouette(labels, d),
                         silhouette(labels, square), silhouette(labels, dmatrix = square)))
  if (inherits(widths, "silhouette") && chance(0.6)) {
    attempt(pick(summary(widths), sortSilhouette(widths)))
  }
}
