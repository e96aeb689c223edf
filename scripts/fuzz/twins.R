source("inputs.R")
library(cluster)

for (i in seq_len(count)) {
  x <- if (chance(0.5)) some_table() else some_dist()
  if (NROW(x) < 2 && !inherits(x, "dist")) next  # R's diana then writes outside its arrays.
  given <- list(quote(x))
  if (chance(0.3)) given$metric <- "manhattan"
  if (chance(0.15)) given$stand <- TRUE
  if (chance(0.2)) given$keep.diss <- chance(0.5)
  if (chance(0.1)) given$keep.data <- FALSE
  algorithm <- pick("agnes", "agnes", "diana")
  if (algorithm == "agnes") {
    given$method <- pick("average", "single", "complete", "ward", "weighted", "flexible", "gaverage")
    formula <- pick(c(0.6, 0.7, -0.2), c(0.5, 0.5, 0, -0.5), c(uniform(2) + 0.5, uniform(2) - 0.5))
    if (given$method == "flexible") given$par.method <- pick(0.625, uniform(), formula)
    if (given$method == "gaverage" && chance(0.7)) given$par.method <- pick(uniform() - 0.7, formula)
  }
  fit <- try(do.call(algorithm, given), silent = TRUE)
  if (!inherits(fit, "twins") || any(fit$height < 0) || chance(0.6)) next
  attempt(pick(
    summary(fit), coef(fit), coefHier(fit), coef(as.hclust(fit)), cophenetic(fit),
    cutree(fit, between(1, length(fit$order)))
  ))
}
