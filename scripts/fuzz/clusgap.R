source("inputs.R")
library(cluster)
suppressMessages(library(factoextra))

for (i in seq_len(count)) {
  if (chance(0.5)) {
    f <- some_values(n <- some_size(0, 12))
    if (n > 1 && chance(0.2)) f[between(1, n)] <- pick(NA, Inf, -Inf)
    rule <- pick("firstSEmax", "Tibs", "globalSEmax", "firstmax", "globalmax")
    attempt(do.call(maxSE, list(f, abs(some_values(n)), rule, pick(1, 1, 0, 3 * uniform()))))
    next
  }
  space <- pick("scaledPCA", "original")
  n <- some_size(6, 40)
  p <- some_size(1, 4)
  # Rounding decides the axes of tied or null components, and so the reference sets.
  x <- if (space == "original") some_table(n, p, gaps = FALSE, extreme = FALSE)
       else matrix(normal(n * p), n) * 10^between(-3, 3) + pick(0, 100)
  k <- between(1, 5)
  B <- between(2, 4)
  power <- pick(1, 1, 2, 3, 0.5)
  nstart <- between(1, 3)
  algorithm <- pick("Hartigan-Wong", "Lloyd", "MacQueen")
  linkage <- pick("ward.D2", "single", "average")
  attempt(pick(
    clusGap(x, kmeans, k, B, power, space, nstart = nstart, algorithm = algorithm),
    clusGap(x, pam, k, B, power, space),
    clusGap(x, hcut, k, B, power, space, hc_method = linkage)
  ))
}
