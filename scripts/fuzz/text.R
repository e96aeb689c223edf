# print and str of vectors, matrices, data frames, lists and distances, under many options.
source("inputs.R")

words <- c("a", "B", "Año", "서울특별시", "a b", "", "x\"y", "it's", "é", "e\u0301", "NA", "1",
           "back\\slash", "tab\there", "line\n", "\u0001", "\u200b", "\u00a0", "\U1F600", "漢字",
           "\u00ad", "\u2028", "a rather long piece of text", strrep("w", 125), strrep("한", 70))
some_words <- function(n) words[between(1, pick(5, 12, length(words) - 2, length(words)), n)]

some_doubles <- function(n) {
  x <- pick(
    some_values(n), some_values(n) * 10^between(-12, 18), round(normal(n) * 1000, between(-2, 4)),
    signif(normal(n), between(1, 6)) * 10^between(-6, 16), (between(-20, 200, n) + 0.5) / 10^between(0, 6),
    10^between(-5, 16, n) * (1 - pick(0, 5, 4.9) * 10^-between(1, 16)), normal(n) * 10^between(-320, 307, n),
    between(0, 3, n) * 10^between(0, 7), 10^between(-101, -98, n), 10^between(98, 101, n)
  )
  if (chance(0.2)) x[uniform(n) < pick(0.2, 1)] <- pick(NA, NaN, Inf, -Inf)
  x
}

some_vector <- function(n, factors = TRUE) {
  x <- switch(between(1, 7 + factors), some_doubles(n), some_doubles(n), some_doubles(n), some_doubles(n),
              as.integer(between(-9, 9, n) * 10^between(0, 6)), uniform(n) < 0.5, some_words(n),
              factor(pick(some_words(n), between(1, 400, n)), ordered = chance(0.3)))
  if (chance(0.15)) x[uniform(n) < 0.3] <- NA
  x
}

named_vector <- function(...) {
  x <- some_vector(some_size(0), ...)
  if (length(x) && chance(0.3)) names(x) <- pick(some_names(length(x)), some_words(length(x)))
  x
}

any_matrix <- function(n = some_size(0, 12), p = some_size(0, 14)) {
  x <- matrix(some_vector(n * p, FALSE), n, p)
  # With names it is a DataFrame in Python, which has no type unless it has a column.
  if (n && p && chance(0.4)) rownames(x) <- pick(some_names(n), some_words(n))
  if (p && chance(0.5)) colnames(x) <- pick(some_names(p), some_words(p))
  x
}

any_frame <- function(n = some_size(0, 14), p = some_size(1, 9)) {
  x <- list2DF(setNames(lapply(seq_len(p), function(j) some_vector(n)), some_names(p)))
  if (n && chance(0.3)) rownames(x) <- make.unique(some_names(n))
  x
}

any_list <- function(n = between(1, 4)) {
  x <- lapply(seq_len(n), function(j) pick(named_vector(FALSE), any_matrix()))
  setNames(x, make.unique(some_names(n)))
}

for (i in seq_len(count)) {
  options(digits = pick(7, 7, between(1, 15), between(1, 22)), width = pick(80, between(10, 130)),
          scipen = pick(0, 0, 0, between(-5, 12), 100), max.print = pick(99999, 99999, between(1, 60)))
  x <- pick(named_vector(), named_vector(), any_matrix(), any_frame(), any_list(), {
    d <- some_dist(some_size(1, 14))
    d[] <- some_doubles(length(d))
    structure(d, Diag = chance(0.3), Upper = chance(0.3))
  })
  digits <- between(1, 17)
  plain <- is.atomic(x) && !is.object(x)
  attempt(pick(
    print(x), print(x), print(x, digits = digits), str(x),
    if (plain) print(x, quote = FALSE) else str(x, give.attr = FALSE),
    if (plain && is.matrix(x)) print(x, right = TRUE, na.print = "-") else str(x, vec.len = 2, digits.d = 5),
    if (is.data.frame(x)) print(x, row.names = FALSE) else print(x)
  ))
}
