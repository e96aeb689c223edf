# Generated calls of dist, as.dist and as.matrix.
source("inputs.R")

for (i in seq_len(count)) {
  if (chance(0.85)) {
    x <- some_table(some_size(0, 40), some_size(pick(0, 1, 1, 1), 20))
    method <- pick(one_of(distance_methods), substr(one_of(distance_methods), 1, between(1, 9)))
    p <- pick(2, 1, 3, 0.5, 4 * uniform(), 0, 40)
    attempt(dist(x, method, diag = chance(0.2), upper = chance(0.2), p = p))
  } else if (chance(0.5)) {
    n <- some_size(1, 30)
    m <- some_matrix(n, pick(n, n, n, n + 1))
    if (chance(0.9)) colnames(m) <- NULL
    attempt(as.dist(m, diag = chance(0.2), upper = chance(0.2)))
  } else {
    d <- some_dist(some_size(1, 30))
    attempt(as.matrix(d))
  }
}
