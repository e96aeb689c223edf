source("inputs.R")

for (i in seq_len(count / 3)) {
  side <- function() if (chance(0.15)) between(20, 130) else some_size(high = 30)
  x <- some_table(side(), side(), gaps = chance(0.1))
  given <- list(quote(x))
  if (chance(0.4)) given$nu <- pick(0, 1, between(0, nrow(x)))
  if (chance(0.4)) given$nv <- pick(0, 1, between(0, ncol(x)))
  attempt(do.call("svd", given))

  p <- side()
  square <- unname(some_matrix(p, p, gaps = chance(0.1), extreme = FALSE))
  symmetric <- pick(square + t(square), crossprod(square))
  attempt(pick(eigen(symmetric), eigen(square, TRUE), eigen(symmetric, only.values = TRUE)))

  p <- some_size(high = 9)
  x <- some_table(p = p, extreme = FALSE)
  S <- crossprod(matrix(normal(p * (p + 3)), ncol = p))
  attempt(mahalanobis(x, pick(FALSE, normal(), normal(p)), S, inverted = chance(0.3)))
}
