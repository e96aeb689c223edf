source("inputs.R")

for (i in seq_len(count / 5)) {
  p <- some_size(high = 12)
  x <- some_table(p + some_size(0, if (chance(0.05)) 900 else 40), p, gaps = chance(0.2), extreme = FALSE)
  given <- list(x = quote(x))
  if (chance(0.5)) given$cor <- TRUE
  if (chance(0.15)) given$scores <- FALSE
  if (chance(0.3)) given$fix_sign <- FALSE
  if (chance(0.15) && all(is.finite(as.matrix(x)))) {
    moments <- cov.wt(as.matrix(x))
    given$covmat <- pick(quote(moments), quote(moments$cov))
    if (chance(0.5)) given$x <- NULL
  } else if (chance(0.1) && p > 1) {
    x <- setNames(as.data.frame(unname(as.matrix(x))), paste0("v", seq_len(p)))
    given <- c(list(pick(~., ~ . - v1, ~ v2 + v1), data = quote(x)), given[setdiff(names(given), "x")])
    if (chance(0.3)) given$na.action <- pick(quote(na.exclude), quote(na.fail))
  }
  if (!is.null(given$x) && is.null(given$covmat) && chance(0.15)) {
    given$subset <- pick(uniform(nrow(x)) < 0.8, between(1, nrow(x), nrow(x)), -1, nrow(x):1)
  }
  fit <- try(do.call("princomp", given), silent = TRUE)
  if (inherits(fit, "try-error")) next
  print(fit)
  print(summary(fit, loadings = chance(0.5), cutoff = pick(0, 0.1, 0.4)))
  print(loadings(fit), digits = between(1, 6), cutoff = pick(0, 0.1, 0.4), sort = chance(0.3))
  new <- some_matrix(some_size(), p, extreme = FALSE)
  colnames(new) <- colnames(x)
  attempt(predict(fit, new))
}
