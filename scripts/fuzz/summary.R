# summary, table and quantile.
source("inputs.R")

words <- c("a", "A", "b", "B", "ab", "a b", "a-b", "a_b", "a.b", "Ab", "aB", "1", "10", "2", "_x", "Z",
           "", "(z)", "+", "$", "é", "E", "ez", "Ñandú", "nube", "ñu", "서울", "부산", "Ø", "ß", "Ω")

some_numbers <- function(n) {
  x <- pick(some_values(n), some_values(n) * 10^between(-5, 9), exp(3 * normal(n)),
            as.integer(between(0, 10^between(1, 8), n)))
  if (chance(0.2)) x[uniform(n) < pick(0.2, 1)] <- NA
  if (chance(0.05)) x[uniform(n) < 0.2] <- pick(Inf, -Inf)
  x
}

some_labels <- function(n) {
  text <- words[between(1, pick(4, 20, length(words)), n)]
  x <- pick(text, factor(text), factor(text, rev(words)), as.integer(between(0, 12, n)),
            between(1, 4, n) * pick(0.1, 1e5, 1 / 3), between(1, 3, n) / 10 + between(0, 2, n) / 10,
            uniform(n) < 0.5)
  if (chance(0.3)) x[uniform(n) < 0.2] <- NA
  x
}

for (i in seq_len(count)) {
  options(digits = pick(7, 7, between(3, 15)), width = pick(80, between(20, 130)))
  n <- pick(some_size(0), some_size(0, 400))
  numbers <- some_numbers(n)
  first <- some_labels(n)
  second <- some_labels(n + chance(0.02))
  p <- between(1, 6)
  frame <- list2DF(setNames(lapply(seq_len(p), function(j) pick(some_numbers(n), some_labels(n))), some_names(p)))
  useNA <- pick("no", "ifany", "always")
  probs <- pick(uniform(3), (0:10) / 10, (0:n) / max(n, 1), c(0.5, NA), 1e-7, (0:120) / 120, (1:n - 0.5) / n, 1.1)
  type <- between(1, 9)
  digits <- between(1, 9)
  attempt(pick(
    summary(numbers), summary(numbers), summary(first), summary(frame), summary(frame),
    summary(numbers, digits = digits, quantile.type = type), summary(frame, digits = digits, maxsum = p + 1),
    summary(some_matrix(some_size(1), some_size(1, 5))), summary(factor(first), maxsum = p + 1),
    table(first), table(first, second), table(first, useNA = useNA), table(first, second, useNA = useNA),
    table(a = first, second), table(first, second, dnn = c("Año", "서울")), table(first, exclude = NULL),
    table(first, exclude = first[1]), table(first, exclude = c(NA, "a"), useNA = useNA),
    table(first, second, exclude = c("a", "1"), useNA = useNA),
    quantile(numbers), quantile(numbers, probs, na.rm = TRUE, type = type),
    quantile(numbers, probs, TRUE, type = type), quantile(numbers, probs, TRUE, type = type, digits = digits)
  ))
}
