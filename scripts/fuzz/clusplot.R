source("inputs.R")
library(cluster)
pdf(NULL)

for (i in seq_len(count)) {
  k <- between(1, 6)
  n <- between(4 * k + 4, 60)
  p <- between(2, 5)
  cluster <- rep_len(seq_len(k), n)
  if (chance(0.1)) cluster[n] <- k + 1
  x <- matrix(normal(n * p), n) + 3 * matrix(normal((k + 1) * p), k + 1)[cluster, ]
  if (chance(0.3)) x <- round(x, 1)
  if (chance(0.1)) x[between(1, n), 1] <- NA
  given <- pick(
    list(quote(x), cluster), list(quote(x), letters[cluster]), list(dist(x, "manhattan"), cluster, diss = TRUE),
    list(pam(x, k)), list(clara(x, k))
  )
  if (chance(0.3)) given$span <- FALSE
  if (chance(0.3)) given$stand <- TRUE
  if (chance(0.5)) given$lines <- between(0, 1)
  if (chance(0.2)) given <- c(given, color = TRUE, labels = 4)
  attempt(do.call("clusplot", given))
}
