source("inputs.R")
suppressPackageStartupMessages(library(factoextra))
library(cluster)

for (i in seq_len(count)) {
  x <- some_table(between(8, 40), between(2, 5), gaps = FALSE, extreme = FALSE)
  if (anyDuplicated(rownames(x))) rownames(x) <- NULL
  k <- between(2, 4)
  stand <- chance(0.2)
  method <- pick("ward.D2", "ward.D", "single", "complete", "average")
  metric <- pick("euclidean", "manhattan", "maximum")
  tree <- pick("agnes", "diana")
  partition <- pick("clara", "fanny")
  either <- pick(tree, partition)
  algorithm <- pick("Hartigan-Wong", "Lloyd", "MacQueen")
  attempt(pick(
    hkmeans(x, k),
    hkmeans(x, k, metric, method, between(1, 12), algorithm),
    hcut(x, k, hc_func = tree, hc_method = method, hc_metric = metric, stand = stand),
    hcut(some_dist(nrow(x)), k, hc_func = tree),
    eclust(x, tree, k, stand = stand, graph = FALSE, hc_method = method),
    eclust(x, partition, k, stand = stand, graph = FALSE),
    if (chance(0.3)) eclust(x, either, k.max = 3, nboot = 3, graph = FALSE),
    if (chance(0.3)) clusGap(x, pick(clara, fanny), K.max = 3, B = 3)
  ))
}
