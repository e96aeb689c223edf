# factor, round, mean, the sums and means of rows and columns, prop.table, aggregate, and dates' summary.
source("inputs.R")

words <- c("a", "A", "b", "B", "a b", "10", "2", "_x", "é", "Z")
some_of <- function(choices, n) choices[between(1, length(choices), n)]
with_gaps <- function(x) if (chance(0.25)) replace(x, uniform(length(x)) < 0.2, NA) else x
some_numbers <- function(n) with_gaps(pick(some_values(n), some_values(n), as.integer(between(-9, 1e4, n))))
some_groups <- function(n) {
  text <- some_of(words[seq_len(between(1, 10))], n)
  codes <- match(text, words)
  with_gaps(pick(text, structure(codes, levels = words, class = "factor"), codes, codes / 10, codes > 2))
}
near_ties <- function(n, digits) (between(-10^between(1, 14), 1e4, n) + 0.5) / 10^digits

for (i in seq_len(count)) {
  n <- pick(some_size(1), some_size(1, 300))
  x <- some_numbers(n)
  table <- some_table()
  g <- some_groups(n)
  h <- some_groups(n)
  frame <- list2DF(list(y = x, z = some_numbers(n), g = g, h = h))
  digits <- pick(between(0, 4), between(-5, 17), between(-310, 325))
  na.rm <- chance(0.5)
  trim <- pick(0.1, 0.25, 0.5, uniform())
  FUN <- pick(mean, mean, median, sum, min, max, stats::sd, stats::var)
  dates <- .Date(with_gaps(between(-9000, 30000) + between(0, 10^between(0, 4), n)))
  times <- .POSIXct(with_gaps(between(0, 2e9, n)), pick("UTC", "Europe/Paris"))
  counts <- pick(base::table(g), base::table(g, h))
  attempt(pick(
    round(x, digits), round(near_ties(n, digits), digits), round(table, digits = digits), round(x),
    round(counts / 7, 2), mean(x), mean(x, na.rm = na.rm), mean(x, trim, na.rm), mean(as.matrix(table)),
    colMeans(table, na.rm), rowMeans(table, na.rm), colSums(table, na.rm), rowSums(table, na.rm),
    prop.table(counts), prop.table(counts, between(1, 2)), proportions(as.matrix(table), pick(NULL, 1, 2)),
    factor(g), factor(g, ordered = TRUE, exclude = c(NA, g[1])), factor(g, levels = rev(unique(g))),
    factor(g, unique(c(g[1], h[1])), pick("L", c("u", "v"), c("u", "u"))),
    aggregate(frame[1:2], list(g), FUN), aggregate(x, list(k = g, l = h), FUN, na.rm = na.rm),
    aggregate(frame[1:2], frame[3:4], length, drop = FALSE), aggregate(y ~ g, frame, FUN),
    aggregate(cbind(y, z) ~ g + h, data = frame, FUN), aggregate(. ~ h + g, frame, FUN = FUN),
    summary(dates), summary(times), summary(list2DF(list(dates = dates, x = x, times = times)))
  ))
}
