source("inputs.R")
library(cluster)

for (i in seq_len(count)) {
  n <- pick(some_size(2), between(10, 120))
  x <- some_table(n)
  k <- pick(1, 2, 3, between(1, max(1, n / 4)))
  given <- list(quote(x), k)
  if (chance(0.4)) given$metric <- "manhattan"
  if (chance(0.08)) {
    given$metric <- "jaccard"
    x <- cbind(matrix(between(0, 1, n * 6), n), 1)
  } else if (chance(0.15)) given$stand <- TRUE
  if (chance(0.6)) given$sampsize <- between(k + 1, n)
  if (chance(0.4)) given$samples <- pick(between(1, 12), between(100, 450))
  for (flag in c("rngR", "pamLike")) if (chance(0.4)) given[[flag]] <- TRUE
  if (chance(0.1)) given$cluster.only <- TRUE
  if (chance(0.1)) given[[pick("medoids.x", "keep.data")]] <- FALSE
  if (chance(0.4)) given$correct.d <- chance(0.6)
  if (any(is.infinite(unlist(x))) || sum(is.na(x)) > 0.1 * length(unlist(x))) next  # These can crash R.
  # So can NA, also that of a constant column under `stand`, with many medoids for few different rows.
  is_constant <- apply(as.matrix(x), 2, function(column) length(unique(column)) == 1)
  has_gaps <- anyNA(x) || isTRUE(given$stand) && any(is_constant)
  if (has_gaps && k > max(2, nrow(unique(na.omit(as.matrix(x)))) / 4)) next
  if (has_gaps && all(abs(x) < 1e-150, na.rm = TRUE)) next  # All their distances are 0.
  setTimeLimit(cpu = 5)  # Rounding can keep R swapping for ever.
  fit <- try(do.call("clara", given), silent = TRUE)
  setTimeLimit()
  if (!inherits(fit, "clara") || chance(0.7)) next
  full <- pick(FALSE, FALSE, TRUE, 0.8)
  attempt(if (k > 1 && chance(0.4)) silhouette(fit, full = full) else summary(fit))
}
