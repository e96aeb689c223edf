# Generated calls of vegan's vegdist, decostand and wisconsin.
source("inputs.R")
suppressMessages(library(vegan))

indices <- c(
  "manhattan", "euclidean", "canberra", "clark", "bray", "kulczynski", "jaccard", "gower",
  "altGower", "morisita", "horn", "mountford", "raup", "binomial", "chao", "cao", "mahalanobis",
  "chisq", "chord", "hellinger", "aitchison", "robust.aitchison"
)
standards <- c(
  "total", "max", "frequency", "normalize", "range", "rank", "rrank", "standardize", "pa",
  "chi.square", "hellinger", "log", "alr", "clr", "rclr"
)

some_community <- function(n = some_size(2, 36), p = some_size(pick(1, 4, 4), 60)) {
  cells <- n * p
  values <- pick(
    between(1, 3, cells), between(1, 40, cells), floor(exp(5 * uniform(cells))),
    uniform(cells), between(1, 300, cells) / 10, exp(12 * uniform(cells) - 6)
  )
  x <- matrix(values * (uniform(cells) < pick(1, 0.9, 0.6, uniform(n))), n, p)
  if (chance(0.15)) x <- x[between(1, n, n), , drop = FALSE]
  if (chance(0.1)) x[between(1, n), ] <- x[1, ] * 3
  if (chance(0.05)) x[between(1, n), ] <- 0
  if (chance(0.05)) x[, between(1, p)] <- pick(0, 2)
  if (chance(0.06)) x[uniform(cells) < 0.1] <- pick(-1, -2.5)
  if (chance(0.15)) x[uniform(cells) < pick(0.03, 0.3)] <- NA
  if (chance(0.3)) rownames(x) <- some_names(n)
  if (chance(0.3)) colnames(x) <- some_names(p)
  if (!anyDuplicated(rownames(x)) && chance(0.3)) as.data.frame(x) else x
}

for (i in seq_len(count)) {
  x <- some_community()
  skip <- chance(if (anyNA(x)) 0.8 else 0.1)
  if (chance(0.6)) {
    method <- one_of(indices)
    binary <- chance(0.15)
    attempt(switch(method,
      aitchison = vegdist(x, method, binary, na.rm = skip, pseudocount = pick(0, 1, 0.5)),
      robust.aitchison = vegdist(x, method, binary, na.rm = skip, impute = chance(0.7)),
      vegdist(x, method, binary, chance(0.1), chance(0.1), skip)
    ))
  } else if (chance(0.92)) {
    method <- one_of(standards)
    margin <- pick(1, 2)
    attempt(switch(method,
      log = decostand(x, method, logbase = pick(2, 10, exp(1), 3, Inf), na.rm = skip),
      alr = decostand(x, method, margin, na.rm = skip, pseudocount = 1, reference = pick(1, 2)),
      clr = decostand(x, method, margin, na.rm = skip, pseudocount = pick(0, 1, 0.5)),
      rclr = decostand(x, method, margin, na.rm = skip, impute = chance(0.7),
                       ropt = between(1, 4), niter = between(2, 8), tol = pick(1e-5, uniform())),
      range = decostand(x, method, margin, pick(x, x * 2 - 1), na.rm = skip),
      if (chance(0.5)) decostand(x, method, margin, na.rm = skip) else decostand(x, method)
    ))
  } else {
    attempt(wisconsin(x, skip))
  }
}
