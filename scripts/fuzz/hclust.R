# Generated calls of hclust and cutree.
source("inputs.R")

for (i in seq_len(ceiling(count / 1.5))) {
  d <- some_dist(some_size(1, 90))
  n <- attr(d, "Size")
  if (n > 1 && chance(0.03)) d[between(1, length(d))] <- pick(NA, Inf)
  if (chance(0.05)) d <- d - 1
  members <- pick(NULL, NULL, NULL, between(1, 5, n), 0.1 + uniform(pick(n, n, n, n + 1)))
  method <- pick(one_of(linkages), one_of(linkages), substr(one_of(linkages), 1, between(1, 4)))
  tree <- attempt(hclust(d, method, members))
  if (inherits(tree, "hclust") && chance(0.6)) {
    cuts <- pick(1, 1, 3)
    if (chance(0.5)) {
      attempt(cutree(tree, k = pick(between(1, n, cuts), (n + 2) * uniform(cuts))))
    } else {
      attempt(cutree(tree, h = tree$height[between(1, n - 1, cuts)] * pick(1, 1, 0.5, 2)))
    }
  }
}
