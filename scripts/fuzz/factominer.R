source("inputs.R")
library(FactoMineR)

some_factor <- function(n) {
  levels <- pick(c("a", "b"), c("u", "v", "w"), c("n", "y"), c("1", "2", "70"), c("b", "k", "z", "é"))
  values <- levels[c(seq_along(levels), between(1, length(levels), n))][seq_len(n)]
  pick(values, factor(values), factor(values, rev(levels)), match(values, levels), values == levels[1])
}

for (i in seq_len(count / 6)) {
  n <- pick(between(8, 14), between(12, 70))
  p <- pick(between(1, 6), between(3, 6), between(3, 18))
  x <- matrix(normal(n * p), n) + pick(0, 3) * matrix(normal(3 * p), 3)[between(1, 3, n), ]
  x <- as.data.frame(pick(x, round(x, 1), round(x), x * 100 + 1000))
  if (chance(0.05)) x[2, ] <- x[5, ]
  if (chance(0.6)) rownames(x) <- paste0(pick("r", "row é "), seq_len(n))
  if (chance(0.1)) x[between(1, n), between(1, p)] <- NA
  if (chance(0.2)) names(x) <- paste("a column", seq_len(p))
  given <- list(quote(x), graph = FALSE)
  if (chance(0.4)) {
    given$quanti.sup <- ncol(x) + seq_len(between(1, 2))
    for (j in given$quanti.sup) x[[paste0("q", j)]] <- normal(n)
  }
  if (chance(0.5)) {
    given$quali.sup <- ncol(x) + seq_len(between(1, 3))
    for (j in given$quali.sup) x[[paste0("g", j)]] <- some_factor(n)
  }
  if (chance(0.3)) given$ind.sup <- pick(n, c(7, 5), 6)
  if (chance(0.3)) given$scale.unit <- FALSE
  if (chance(0.6)) given$ncp <- pick(1, 2, 3, Inf)
  active <- n - length(given$ind.sup)
  if (chance(0.25)) given$row.w <- pick(between(1, 4, active), uniform(active) + 0.5, rep(1 / 64, active))
  if (chance(0.2)) given$col.w <- uniform(p) + 0.2
  fit <- try(do.call("PCA", given), silent = TRUE)
  if (inherits(fit, "try-error")) next
  attempt(summary(fit, nb.dec = between(0, 5), nbelements = pick(2, 10, Inf), ncp = between(1, 4)))
  attempt(predict(fit, x[1:3, ]))
  attempt(print(dimdesc(fit, seq_len(min(2, ncol(fit$ind$coord))), proba = pick(0.05, 0.5))))
  if (ncol(fit$ind$coord) > 1 && chance(0.4)) {
    groups <- cbind.data.frame(g = factor(some_factor(active)), fit$ind$coord)
    attempt(coord.ellipse(groups, axes = pick(1:2, 2:1), level.conf = pick(0.95, 0.4), npoint = pick(100, 6), bary = chance(0.5)))
  }

  given <- list(quote(fit), nb.clust = pick(-1, -1, 2, 3, 4), graph = FALSE)
  if (chance(0.3)) given$consol <- FALSE
  if (chance(0.2)) given$order <- FALSE
  if (chance(0.2)) given[c("min", "max")] <- list(between(2, 4), between(4, 12))
  if (chance(0.15)) given$metric <- "manhattan"
  if (chance(0.2)) given$method <- pick("average", "single", "complete")
  if (chance(0.1)) given$graph.scale <- "sqrt-inertia"
  if (chance(0.2)) given$nb.par <- between(1, 8)
  if (chance(0.3)) given$proba <- 0.3
  if (chance(0.1)) given$description <- FALSE
  if (chance(0.2) && active > 20) given$kk <- between(8, 16)
  if (chance(0.2)) given[[1]] <- as.data.frame(matrix(pick(normal(n * p), between(1, 6, n * p)), n))
  clusters <- try(do.call("HCPC", given), silent = TRUE)
  if (inherits(clusters, "try-error") || is.null(clusters$desc.var)) next
  print(clusters$desc.var)
  print(pick(clusters, clusters$desc.ind$para, clusters$desc.ind$dist))
}
