source("inputs.R")

# Mostly the numbers 1..k, as fpc and clValid expect.
some_labels <- function(n) {
  drawn <- between(1, pick(2, 3, 4, between(1, 9), between(1, n)), n)
  labels <- match(drawn, unique(drawn))
  if (chance(0.1)) pick(labels - 1, labels * 3, labels == 1, letters[labels %% 26 + 1]) else labels
}

for (i in seq_len(count / 3)) {
  n <- if (chance(0.03)) between(100, 200) else max(some_size(2, 50), between(2, 12))
  d <- some_dist(n)
  if (chance(0.15)) d <- pick(as.matrix(d), unname(as.matrix(d)))
  labels <- some_labels(n)
  other <- some_labels(n)

  given <- list(quote(d), quote(labels))
  if (chance(0.4)) given$alt.clustering <- quote(other)
  for (name in c("noisecluster", "G2", "G3", "aggregateonly")) if (chance(0.25)) given[[name]] <- TRUE
  for (name in c("silhouette", "wgap", "sepindex", "sepwithnoise")) if (chance(0.2)) given[[name]] <- FALSE
  if (chance(0.4)) given$sepprob <- pick(0, 1, 0.3, uniform())
  if (chance(0.05)) given$compareonly <- TRUE
  attempt(eval(as.call(c(quote(fpc::cluster.stats), given))))

  if (is.matrix(d) && chance(0.5)) d[] <- uniform(n * n)
  if (chance(0.03)) d[between(1, length(d))] <- pick(NA, Inf)
  if (chance(0.2)) {
    x <- some_table(n, between(1, 5))
    attempt(clValid::dunn(NULL, labels, x, pick("euclidean", "manhattan", "max")))
  } else {
    attempt(clValid::dunn(d, labels))
  }

  if (chance(0.1)) other[uniform(n) < 0.3] <- NA
  if (chance(0.2)) other <- factor(other)
  attempt(mclust::adjustedRandIndex(labels, other))
}
