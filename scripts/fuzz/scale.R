# Generated calls of scale.
source("inputs.R")

for (i in seq_len(count)) {
  x <- some_table(some_size(0, pick(70, 70, 700)), some_size(high = 9))
  some_argument <- function() pick(TRUE, TRUE, TRUE, FALSE, some_values(pick(ncol(x), ncol(x), 2)))
  center <- some_argument()
  divisor <- some_argument()
  attempt(scale(x, center, divisor))
}
