source("inputs.R")
suppressMessages(library(dendextend))

for (i in seq_len(count / 5)) {
  d <- some_dist(some_size(2, 40))
  other <- structure(some_dist(attr(d, "Size")), Labels = attr(d, "Labels"))
  if (chance(0.1)) attr(other, "Labels") <- rev(attr(d, "Labels"))
  first <- hclust(d, one_of(linkages))
  second <- hclust(other, one_of(linkages))
  attempt(cophenetic(first))
  attempt(do.call("cor_cophenetic", list(quote(first), pick(quote(second), quote(d)),
                                         pick("pearson", "kendall", "spearman"))))
  attempt(do.call("entanglement", list(quote(first), quote(second), L = pick(0, 0.25, 1, 1.5, 2, 3),
                                       leaves_matching_method = pick("labels", "order"))))
}
