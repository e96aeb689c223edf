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
  if (chance(0.5)) {
    if (chance(0.3)) given$pamonce <- between(0, 6)
    else given$variant <- pick("o_1", "o_2", "f_3", "f_4", "f_5", "faster")
  }
  if (any(is.infinite(unlist(x)))) next  # These can crash R.
  setTimeLimit(cpu = 1)  # Rounding can keep R swapping for ever.
  fit <- try(do.call("pam", given), silent = TRUE)
  setTimeLimit()
  if (inherits(fit, "pam") && chance(0.2)) attempt(summary(fit))
}
