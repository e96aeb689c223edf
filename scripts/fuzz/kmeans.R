source("inputs.R")

# Enough rows for the bounds on drift to let most of them sleep.
larger_table <- function() {
  n <- between(200, 1500)
  p <- pick(1, 2, 3, 10)
  groups <- matrix(normal(5 * p), 5)[between(1, 5, n), , drop = FALSE]
  matrix(some_values(n * p, extreme = FALSE), n) + groups * pick(0, 0, 1, 4)
}

for (i in seq_len(count)) {
  x <- if (chance(0.05)) larger_table() else some_table(some_size(0), some_size(high = 20), chance(0.2))
  centers <- pick(between(1, 4), between(1, 4), between(0, 18))
  if (nrow(x) > 0 && centers * ncol(x) > 1 && chance(0.25)) {
    centers <- unname(as.matrix(x))[between(1, nrow(x), centers), , drop = FALSE]
    if (chance(0.6)) centers <- centers + pick(0.5, normal(length(centers)) / 4)
  }
  given <- list(
    x, centers, iter.max = pick(10, 10, 1, 2, 60, between(0, 5)), nstart = pick(1, 1, between(0, 6)),
    algorithm = pick("Hartigan-Wong", "H", "H", "Lloyd", "Forgy", "MacQueen")
  )
  km <- attempt(do.call(kmeans, given))
  if (is.list(km) && chance(0.1)) attempt(do.call(fitted, list(km, pick("centers", "classes"))))
}
