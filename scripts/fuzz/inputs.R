# Generators of awkward synthetic input, shared by the scripts beside this one.
# Those are run as `Rscript NAME.R SEED COUNT`.

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
set.seed(arguments[1])
count <- arguments[2]

# These draw through rbinom and friends, which are not recorded, so the calls under test stand alone.
uniform <- function(n = 1) stats::rbeta(n, 1, 1)
normal <- function(n = 1) stats::rt(n, df = 30)
between <- function(low, high, n = 1) low + floor(uniform(n) * (high - low + 1))
chance <- function(p) uniform() < p
pick <- function(...) ...elt(between(1, ...length()))
attempt <- function(call) invisible(try(call, silent = TRUE))

some_names <- function(n) {
  odd <- c("Año", "서울", "a b", "$5_a$", "x\"y", "é", "NA", "1", "back\\slash", "a rather long name")
  paste0(odd[between(1, length(odd), n)], if (chance(0.8)) seq_len(n))
}

# Mostly small, with sizes on both sides of the kernels' lanes and panels.
some_size <- function(low = 1, high = 70) {
  min(high, max(low, pick(between(0, 3), between(2, 9), between(4, 18), between(low, high))))
}

some_values <- function(n, extreme = TRUE) {
  values <- pick(
    normal(n), uniform(n), between(0, 1, n), between(-2, 2, n), between(0, 9, n) / 10,
    round(normal(n), 1), 1e6 + normal(n), normal(n) * 10^between(-8, 8, n)
  )
  if (extreme && chance(0.1)) values * 10^pick(-300, -160, -100, -20, 20, 100, 140) else values
}

some_matrix <- function(n = some_size(), p = some_size(high = 9), gaps = TRUE, extreme = TRUE) {
  x <- matrix(some_values(n * p, extreme), n, p)
  if (n > 1 && chance(0.2)) x <- x[between(1, n, n), , drop = FALSE]
  if (n > 0 && p > 0 && chance(0.1)) x[, between(1, p)] <- pick(0, 0.1, 7)
  if (gaps && chance(0.2)) x[uniform(n * p) < pick(0.03, 0.4)] <- NA
  if (gaps && chance(0.08)) x[uniform(n * p) < 0.05] <- pick(Inf, -Inf)
  if (n > 0 && chance(0.3)) rownames(x) <- some_names(n)
  if (p > 0 && chance(0.3)) colnames(x) <- some_names(p)
  x
}

# The same, sometimes as a data frame.
some_table <- function(...) {
  x <- some_matrix(...)
  if (length(x) > 0 && !anyDuplicated(rownames(x)) && chance(0.25)) as.data.frame(x) else x
}

distance_methods <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
linkages <- c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
one_of <- function(choices) choices[[between(1, length(choices))]]

# Distances, often heavily tied, made without a call of dist.
some_dist <- function(n = some_size(2)) {
  m <- n * (n - 1) / 2
  values <- pick(between(1, 3, m), between(0, 9, m) / 10, uniform(m), abs(some_values(m)), {
    points <- matrix(between(0, 4, 2 * n), n)
    apart <- sqrt(outer(points[, 1], points[, 1], "-")^2 + outer(points[, 2], points[, 2], "-")^2)
    apart[lower.tri(apart)]
  })
  structure(values, Size = as.integer(n), Labels = if (n > 0 && chance(0.3)) some_names(n),
            Diag = FALSE, Upper = FALSE, class = "dist")
}
