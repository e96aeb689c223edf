source("inputs.R")
sink(nullfile())

some_tree <- function(n = some_size(2, 70)) {
  d <- some_dist(n)
  if (chance(0.1)) d[] <- dist(2^(seq_len(n) / 4))  # A chain, whose midpoints lose bits.
  hclust(d, one_of(linkages))
}

for (i in seq_len(count / 16)) {
  tree <- some_tree()
  n <- length(tree$order)
  dend <- if (chance(0.7)) as.dendrogram(tree) else as.dendrogram(tree, hang = pick(0, 0.1, 0.5))
  weights <- some_values(n)
  if (chance(0.1)) weights[between(1, n)] <- NA
  turned <- do.call("reorder", list(quote(dend), weights, pick(sum, mean, sum, mean, max, min)))
  dend <- pick(dend, turned, rev(dend))
  attempt(as.hclust(dend))
  attempt(cophenetic(dend))
  parts <- cut(dend, pick(one_of(tree$height), mean(tree$height), 0, 2 * max(tree$height)))
  for (piece in list(dend, if (chance(0.5) || !length(parts$lower)) parts$upper else one_of(parts$lower))) {
    labels(piece)
    order.dendrogram(piece)
    is.leaf(piece)
    capture.output(do.call("str", list(quote(piece), give.attr = chance(0.5), digits.d = between(1, 7),
                                       max.level = pick(NA, 1, 3), last.str = pick("`", "'"),
                                       stem = pick("--", "--", "-", "===>"))))
    attempt(pick(rev(piece), cut(piece, one_of(tree$height)), print(piece, digits = 4)))
  }
}
