source("inputs.R")

some_parameter <- function() {
  pick(normal(), uniform(), 0, 1, some_values(between(0, 4)), c(normal(), pick(NA, Inf, -Inf, 0)))
}

some_weights <- function(n) {
  weights <- pick(rep(1, n), uniform(n), between(0, 3, n), uniform(n)^20, abs(some_values(n)))
  if (n > 0 && chance(0.05)) weights[between(1, n)] <- pick(NA, -1, Inf)
  if (chance(0.02)) c(weights, 1) else weights
}

for (i in seq_len(count)) {
  n <- pick(some_size(0), some_size(0), between(190, 420))
  size <- pick(n, some_size(0), between(0, n), uniform() * n)
  replace <- chance(0.5)
  attempt(switch(
    between(1, 8),
    do.call(set.seed, list(between(-2^31, 2^31), sample.kind = pick(NULL, "Rounding", "Rej"))),
    do.call(runif, list(size, some_parameter(), some_parameter())),
    do.call(rnorm, list(size, some_parameter(), some_parameter())),
    do.call(sample, list(pick(n, n + 0.5, 2^between(0, 50), 10^(15 * uniform())), size, replace)),
    do.call(sample, list(pick(some_values(n), some_names(n), setNames(normal(n), some_names(n))[seq_len(n)]), size, replace)),
    do.call(sample, list(n, size, replace, some_weights(n))),
    do.call(sample, list(normal(n), size, replace, some_weights(n))),
    do.call(RNGversion, list(pick("3.5.0", "3.6.0", "4.5.3", "2.15")))
  ))
}
