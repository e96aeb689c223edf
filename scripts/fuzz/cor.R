# var, sd, cov and cor.
source("inputs.R")

uses <- c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")

for (i in seq_len(count)) {
  n <- some_size(0)
  x <- some_table(n, some_size(0, 11))
  y <- unname(some_matrix(n + chance(0.02), some_size(1, 6)))
  u <- as.vector(some_matrix(n, 1))
  v <- as.vector(some_matrix(n, 1))
  use <- pick("everything", "pairwise", one_of(uses))
  method <- pick("pearson", "pearson", "kendall", "spearman")
  na.rm <- chance(0.5)
  attempt(pick(
    cor(x, use = use, method = method), cor(x, use = use, method = method), cor(x, y, use, method),
    cor(u, v, use, method), cor(x, v, use, method), cov(x, use = use, method = method),
    cov(x, y, use, method), var(u, na.rm = na.rm), var(x, na.rm = na.rm), var(u, y, use = use),
    sd(u, na.rm), sd(y, na.rm)
  ))
}
