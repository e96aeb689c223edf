# Generated calls of get_dist, hcut, eclust and the fviz functions.
source("inputs.R")
suppressPackageStartupMessages({
  library(cluster)
  library(factoextra)
})
pdf(NULL)
metrics <- c(distance_methods, "pearson", "spearman", "kendall")
maybe <- function(..., p = 0.3) Filter(function(each) chance(p), list(...))
call <- function(name, ...) attempt(suppressWarnings(do.call(name, c(...))))
quietly <- function(value) tryCatch(suppressWarnings(value), error = function(e) NULL)
spread <- function() {
  n <- some_size(6, 30)
  x <- matrix(normal(n * between(2, 5)), n) + 4 * between(0, 2, n)
  colnames(x) <- paste0(some_names(ncol(x)), seq_len(ncol(x)))
  if (chance(0.5)) rownames(x) <- paste0(some_names(n), "-", seq_len(n))
  if (chance(0.3)) as.data.frame(x) else x
}

for (i in seq_len(count)) {
  x <- some_table(n = some_size(high = 30), extreme = FALSE)
  k <- pick(2, 2, 3, between(0, 6))
  tree <- maybe(hc_metric = one_of(metrics), hc_method = one_of(linkages), stand = TRUE)
  pick(
    call("get_dist", list(x, one_of(metrics)), maybe(stand = TRUE, diag = TRUE, upper = TRUE)),
    call("hcut", list(x, k), tree),
    call("hcut", list(some_dist(), k), maybe(hc_method = one_of(linkages))),
    call("eclust", list(x, "hclust", k, graph = FALSE), tree),
    call("eclust", list(x, "pam", k, graph = chance(0.2)), maybe(stand = TRUE, metric = "manhattan")),
    call("eclust", list(x, "kmeans", k, graph = chance(0.2)),
         maybe(stand = TRUE, nstart = between(1, 4), seed = between(-9, 99), algorithm = pick("Lloyd", "MacQueen"))),
    pick(
      call("eclust", list(spread(), pick("kmeans", "pam", "hclust"), k.max = between(2, 4), nboot = between(2, 4), graph = FALSE)),
      call("fviz_nbclust", list(spread(), pick(kmeans, pam, hcut), "gap_stat", k.max = between(2, 4), nboot = between(2, 4))),
      call("fviz_nbclust", list(x, pick(kmeans, pam, hcut), pick("wss", "silhouette"), k.max = between(1, 4)))
    ),
    pick(
      call("fviz_dist", list(some_dist(some_size(2, 12))), maybe(order = FALSE)),
      call("fviz_silhouette", list(quietly(pam(spread(), between(1, 4))))),
      {
        y <- spread()
        call("fviz_cluster", list(list(data = y, cluster = between(1, 3, nrow(y)))), maybe(stand = FALSE, axes = between(1, 3, 2)))
      },
      call("fviz_eig", list(prcomp(spread())), maybe(choice = "eigenvalue", ncp = between(1, 4))),
      call("fviz_pca_biplot", list(prcomp(spread(), chance(0.9), scale. = chance(0.5))), maybe(axes = between(1, 3, 2)))
    )
  )
}
