source("inputs.R")

for (i in seq_len(count / 1.5)) {
  n <- if (chance(0.04)) between(257, 330) else some_size(1, 40)
  d <- if (chance(0.5)) some_dist(n) else dist(some_matrix(n, extreme = FALSE), pick("euclidean", "manhattan"))
  if (chance(0.2)) d <- pick(as.matrix(d), unname(as.matrix(d)))
  given <- list(quote(d))
  if (chance(0.6)) given$k <- pick(1, 3, between(0, n))
  if (chance(0.4)) given$eig <- TRUE
  if (chance(0.2)) given$add <- TRUE
  if (chance(0.2) && n < 50) given$x.ret <- TRUE
  if (chance(0.1)) given$list. <- chance(0.5)
  attempt(do.call("cmdscale", given))
}
