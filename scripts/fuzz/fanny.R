source("inputs.R")
library(cluster)

for (i in seq_len(count)) {
  n <- between(5, 40)
  x <- if (chance(0.6)) some_table(n, extreme = FALSE) else some_dist(n)
  k <- pick(2, 2, 3, between(1, n / 2))
  given <- list(quote(x), k)
  if (chance(0.5)) given$memb.exp <- pick(1.5, 1.2, 3, 1 + uniform())
  if (chance(0.4)) given$metric <- pick("manhattan", "SqEuclidean")
  if (chance(0.15)) given$stand <- TRUE
  if (chance(0.1)) given$cluster.only <- TRUE
  if (chance(0.2)) given[[pick("keep.diss", "keep.data")]] <- chance(0.5)
  if (chance(0.2)) given$maxit <- between(0, 20)
  if (chance(0.2)) given$tol <- 10^between(-12, -1)
  if (chance(0.15)) given$iniMem.p <- proportions(matrix(uniform(n * k), n), 1)
  fit <- try(do.call("fanny", given), silent = TRUE)
  if (inherits(fit, "fanny") && chance(0.2)) attempt(summary(fit))
}
