source("inputs.R")

for (i in seq_len(count / 3)) {
  x <- pick(some_table(), some_table(p = some_size(high = 24), gaps = FALSE),
            if (chance(0.1)) some_table(between(300, 900), between(2, 20), gaps = FALSE) else some_table())
  p <- ncol(x)
  given <- list(x = quote(x))
  if (chance(0.15)) given$retx <- FALSE
  if (chance(0.3)) given$center <- pick(FALSE, normal(p), normal(p + 1), setNames(normal(p), colnames(x)))
  if (chance(0.5)) given$scale. <- pick(TRUE, TRUE, TRUE, uniform(p) + 0.5, between(0, 5, p))
  if (chance(0.2)) given$tol <- pick(0.01, 0.3, 0.77, 1, -1)
  if (chance(0.2)) given$rank. <- pick(0, 1, 2, 2.7, 100)
  if (chance(0.1) && p > 1 && nrow(x) > 0) {
    x <- setNames(as.data.frame(unname(as.matrix(x))), paste0("v", seq_len(p)))
    given <- c(list(pick(~., ~ . - v1, ~ v2 + v1), data = quote(x)), given[setdiff(names(given), c("x", "center"))])
    if (chance(0.3)) given$na.action <- pick(quote(na.exclude), quote(na.fail))
  }
  fit <- try(do.call("prcomp", given), silent = TRUE)
  if (inherits(fit, "try-error")) next
  attempt(summary(fit))
  new <- some_matrix(p = p, extreme = FALSE)
  if (chance(0.8)) colnames(new) <- colnames(x)
  if (chance(0.3)) new <- new[, rev(seq_len(p)), drop = FALSE]
  attempt(predict(fit, new))
}
