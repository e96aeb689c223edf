source("inputs.R")
suppressMessages({ library(dendextend); library(ggdendro); requireNamespace("colorspace") })
pdf(NULL)

some_colors <- function(n = between(1, 4)) {
  pick(between(1, 8, n), c("red", "blue", "gold", "#11AA55")[between(1, 4, n)])
}
some_labels <- function(dend) unique(labels(dend)[between(1, nobs(dend), between(1, 4))])

restyled <- function(dend) {
  n <- nobs(dend)
  k <- between(1, min(n, 9))
  h <- attr(dend, "height") * uniform()
  pick(
    color_branches(dend, k), color_branches(dend, h = h), color_branches(dend),
    color_branches(dend, k, col = some_colors(pick(k, 2)), groupLabels = chance(0.5)),
    color_branches(dend, clusters = sort(between(0, 3, n))),
    color_labels(dend, k), color_labels(dend, h = h, col = some_colors()), color_labels(dend),
    color_labels(dend, labels = some_labels(dend), col = some_colors(1)),
    set(dend, "labels", paste0("n", seq_len(n)), order_value = n == max(unlist(dend)) && chance(0.5)),
    set(dend, pick("labels_colors", "leaves_col", "leaves_bg", "nodes_col", "nodes_bg", "branches_col"),
        some_colors()),
    set(dend, pick("labels_cex", "leaves_pch", "leaves_cex", "nodes_pch", "nodes_cex", "branches_lwd",
                   "branches_lty"), c(between(1, 5, between(1, 3)), if (chance(0.2)) Inf)),
    set(dend, pick("branches_k_color", "branches_k_lty", "labels_colors"), k = k),
    set(dend, paste0("by_labels_branches_", pick("col", "lwd", "lty")), some_labels(dend),
        type = pick("all", "any"), TF_values = pick(3, c(3, 4), c(Inf, 2))),
    set(dend, paste0("by_lists_branches_", pick("col", "lwd")),
        list(some_labels(dend), some_labels(dend))),
    hang.dendrogram(dend, pick(0.2, -1)), hang.dendrogram(dend, hang_height = h),
    ladderize(dend, chance(0.5)), `labels<-`(dend, value = paste0("m", seq_len(n))),
    { labels_colors(dend) <- some_colors(); if (chance(0.3)) labels_colors(dend) <- NULL; dend },
    assign_values_to_leaves_nodePar(dend, between(1, 3, pick(1, n)), pick("lab.font", "pch")),
    set(dend, "hang_leaves", pick(0.1, 0.3, -1)),
    set(dend, pick("rank_branches", "highlight_branches_lwd", "clear_branches", "clear_leaves",
                   "labels_to_character", "highlight_branches_col"))
  )
}

for (i in seq_len(count / 22)) {
  n <- some_size(3, 30)
  d <- structure(some_dist(n), Labels = if (chance(0.6)) paste0(some_names(n), "_", seq_len(n)))
  tree <- hclust(d, one_of(if (chance(0.8)) linkages[1:6] else linkages))
  first <- as.dendrogram(tree)
  other <- hclust(structure(some_dist(n), Labels = attr(d, "Labels")), one_of(linkages))
  second <- as.dendrogram(other)
  dend <- first
  if (chance(0.2) && !is.leaf(first[[2]])) dend <- first[[2]]

  k <- between(1, nobs(dend), pick(1, 1, 3))
  attempt(cutree(dend, k, order_clusters_as_data = chance(0.5), try_cutree_hclust = chance(0.7)))
  attempt(cutree(pick(dend, tree), h = one_of(tree$height), order_clusters_as_data = chance(0.5)))
  for (turn in 1:3) attempt(dend <- restyled(dend))
  attempt(labels_colors(dend))
  attempt(pick(
    nleaves(pick(dend, tree)), get_branches_heights(dend, chance(0.5), chance(0.5), chance(0.5)),
    unbranch(dend, between(1, 2)), unbranch(first, 2, new_root_height = 99),
    sort_levels_values(cutree(tree, k[1])[tree$order], decreasing = chance(0.3)),
    match_order_by_labels(first, rev(second)), segment(dendro_data(tree)), label(dendro_data(tree))
  ))
  capture.output(str(dend))
  attempt(as.ggdend(dend, pick("rectangle", "triangle")))
  plot.new() # dendro_data draws the nodes' symbols.
  attempt(dendro_data(pick(dend, tree), pick("rectangle", "triangle")))

  k <- between(2, n)
  attempt(pick(cor_bakers_gamma(first, second), cor_bakers_gamma(tree, other)))
  attempt(cor_common_nodes(pick(first, dend), second))
  attempt(pick(cor_FM_index(first, pick(first, second), k), FM_index(cutree(tree, k), cutree(other, k)),
               FM_index(between(1, 3, n), between(1, 4, n))))
  attempt(pick(cor_cophenetic(first, second), entanglement(first, second), cor_cophenetic(first, d),
               cor.dendlist(dendlist(a = first, b = second, c = rev(first)), pick("coph", "common"))))
}
