source("inputs.R")
library(cluster)

for (i in seq_len(count)) {
  x <- if (chance(0.6)) some_table() else some_dist()
  n <- if (inherits(x, "dist")) attr(x, "Size") else nrow(x)
  k <- pick(1, 2, 3, between(1, max(1, n / 3)), between(0, n))
  given <- list(quote(x), k)
  if (chance(0.4)) given$metric <- "manhattan"
  if (chance(0.2)) given$stand <- TRUE
  if (chance(0.1)) given$cluster.only <- TRUE
  if (chance(0.1)) given$do.swap <- FALSE
  if (chance(0.2)) given$keep.diss <- chance(0.5)
  if (chance(0.1)) given$keep.data <- chance(0.3)
  if (chance(0.2)) given$medoids <- order(uniform(n))[seq_len(k)] else if (chance(0.2)) given$nstart <- between(1, 4)
  # Near a total of zero, the variants can keep R swapping for ever.
  distinct <- if (inherits(x, "dist")) if (all(x > 0)) n else 0 else nrow(unique(x[complete.cases(x), , drop = FALSE]))
  if (k < distinct - 1 && !anyNA(x) && chance(0.5)) {
    if (chance(0.3)) given$pamonce <- between(0, 6)
    else given$variant <- pick("o_1", "o_2", "f_3", "f_4", "f_5", "faster")
  }
  # Infinite distances crash R, and distances that vanish beside 1 can keep it swapping.
  sizes <- abs(unlist(x))
  if (any(is.infinite(sizes)) || any(sizes > 0 & sizes < 1e-12, na.rm = TRUE)) next
  fit <- try(do.call("pam", given), silent = TRUE)
  if (inherits(fit, "pam") && chance(0.2)) attempt(summary(fit))
}
