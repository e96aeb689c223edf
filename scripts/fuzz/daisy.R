source("inputs.R")
library(cluster)

some_column <- function(n) {
  column <- pick(
    some_values(n), some_values(n), between(1, 4, n), between(0, 1, n), uniform(n) < 0.4,
    factor(letters[between(1, 3, n)]), factor(between(0, 1, n)), ordered(between(1, 5, n), 1:6)
  )
  if (chance(0.25)) column[uniform(n) < pick(0.1, 0.5)] <- NA
  column
}

# A type that suits the column, as a rule.
some_type <- function(column) {
  if (chance(0.03)) return(pick("asymm", "symm", "logratio", "factor", "ordered", "numeric"))
  if (all(column %in% c(0, 1, NA))) return(pick("asymm", "symm"))
  if (is.numeric(column) && all(column > 0, na.rm = TRUE)) pick("logratio", "ordratio") else "ordratio"
}

for (i in seq_len(count)) {
  n <- some_size()
  p <- some_size(high = 9)
  x <- if (chance(0.3)) some_table(n, p) else {
    as.data.frame(setNames(lapply(seq_len(p), function(j) some_column(n)), paste0("v", seq_len(p))))
  }
  given <- list(quote(x))
  if (chance(0.5)) given$metric <- pick("gower", "manhattan")
  if (chance(0.25)) given$stand <- TRUE
  if (chance(0.3)) given$weights <- pick(uniform(p), between(0, 3, p), 0.3)
  if (chance(0.2)) given[[pick("warnType", "warnBin", "warnAsym", "warnConst")]] <- FALSE
  if (chance(0.4)) {
    typed <- which(uniform(p) < 0.5)
    types <- vapply(typed, function(j) some_type(x[, j]), "")
    given$type <- split(if (is.data.frame(x) && chance(0.5)) names(x)[typed] else typed, types)
  }
  d <- try(do.call("daisy", given), silent = TRUE)
  if (inherits(d, "dist") && chance(0.15)) attempt(summary(d))
}
