# Writes older-signs.rds. Run it in R 3.6.3 with a LAPACK before 3.10, such as conda-forge's
#   r-base=3.6.3 r-cluster liblapack=3.8.0=*netlib libblas=3.8.0=*netlib
stopifnot(getRversion() == "3.6.3", numeric_version(La_version()) < "3.10")

shapes <- list(
  c(3, 2), c(9, 3), c(6, 6), c(7, 5), c(5, 7), c(4, 12), c(20, 8), c(50, 12), c(12, 50), c(25, 24),
  c(30, 28), c(28, 40), c(70, 30), c(30, 70), c(900, 9), c(300, 60), c(60, 300), c(130, 120)
)
fits <- lapply(seq_along(shapes), function(seed) {
  set.seed(seed)
  x <- matrix(rnorm(prod(shapes[[seed]])), shapes[[seed]][1])
  parts <- svd(x)
  list(shape = dim(x), u = parts$u[1, ], v = parts$v[1, ], rotation = prcomp(x)$rotation[1, 1:2])
})

set.seed(1)
# A change of sign mirrors the reference data, which Euclidean distances would not show.
halves <- function(x, k) list(cluster = cutree(hclust(dist(x, "manhattan")), k))
gap <- cluster::clusGap(scale(USArrests), halves, K.max = 3, B = 3, verbose = FALSE)
pca <- prcomp(USArrests, scale. = TRUE)

saveRDS(version = 2, file = "older-signs.rds", list(
  fits = fits,
  gap = gap$Tab,
  printed = capture.output(pca$rotation, head(pca$x))
))
