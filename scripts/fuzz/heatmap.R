source("inputs.R")
suppressMessages(library(gplots))
pdf(NULL)

some_order <- function(x, ...) {
  tree <- tryCatch(as.dendrogram(hclust(dist(x), "average")), error = function(e) FALSE)
  pick(TRUE, FALSE, NA, order(uniform(nrow(x))), tree, ...)
}

for (i in seq_len(count)) {
  square <- chance(0.25)
  n <- some_size(2, 14)
  x <- as.matrix(some_table(n, if (square) n else some_size(2, 7)))
  given <- list(
    Rowv = some_order(x), Colv = if (square && chance(0.5)) "Rowv" else some_order(t(x)),
    symm = square, revC = chance(0.5), scale = pick("none", "row", "column"), na.rm = chance(0.5)
  )
  given <- given[uniform(length(given)) < c(0.4, 0.4, 0.5, 0.2, 0.7, 0.15)]
  if (chance(0.5)) {
    attempt(do.call("heatmap", c(list(x), given, keep.dendro = TRUE)))
    next
  }
  more <- list(
    dendrogram = pick("row", "column", "none"), breaks = pick(5, 12, c(-1, 0, 0.5, 2)),
    symbreaks = chance(0.5), col = pick("bluered", "topo.colors"), key = FALSE,
    trace = pick("row", "both", "none")
  )
  more <- more[uniform(length(more)) < c(0.3, 0.25, 0.2, 0.3, 0.7, 0.5)]
  attempt(do.call("heatmap.2", c(list(x), given, more)))
}
