# The core functions, as every R from 3.5 on has them. `scripts/make_fixtures.sh older` records this
# in several versions of R, and on Arm. It needs no package, and uses cluster where that is there.
has_cluster <- requireNamespace("cluster", quietly = TRUE)
LINKAGES <- c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")

# ---- Whole analyses, on measurements, on rounded numbers with ties, and far from the origin ----
set.seed(1)
tables <- list(
  arrests = USArrests[seq(1, 50, 3), ],
  flowers = as.matrix(iris[c(1:8, 51:58, 101:108), 1:4]),
  cars = mtcars[1:12, 1:7],
  years = matrix(round(2000 + 3 * runif(45), 2), 15),
  wide = matrix(runif(8 * 40), 8)
)
for (data in tables) {
  x <- scale(data)
  scale(data, scale = FALSE)
  for (metric in c("manhattan", "maximum", "canberra")) dist(data, metric)
  dist(data, "minkowski", p = 3)
  d <- dist(x)
  for (linkage in LINKAGES) {
    tree <- hclust(dist(data), linkage)
    cutree(tree, 3)
  }
  tree <- hclust(d, "ward.D2")
  groups <- cutree(tree, h = mean(tree$height))
  cophenetic(tree)
  for (algorithm in c("Hartigan-Wong", "Lloyd", "MacQueen")) {
    fit <- kmeans(x, 3, nstart = 3, iter.max = 30, algorithm = algorithm)
  }
  kmeans(data, 2)
  kmeans(x, 1)
  table(groups, fit$cluster)
  pca <- prcomp(data, scale. = TRUE)
  summary(pca)
  predict(pca, data[1:2, ])
  prcomp(data)
  prcomp(x, rank. = 1)
  cmdscale(d, 2, eig = TRUE)
  for (method in c("pearson", "spearman", "kendall")) cor(data[, 1:3], method = method)
  quantile(x[, 1])
  summary(x[, 1])
  summary(data[, 1:3])
  print(x[1:3, 1:3], digits = 4)
  if (has_cluster) {
    summary(cluster::silhouette(fit$cluster, d))
    summary(cluster::pam(x[, 1:3], 3))
    cluster::agnes(d)
  }
}

# ---- Decimals on a grid, whose distances tie but for their last bits ----
# On a line that is marked `ties`, another CPU may give another tree or partition.
grid <- as.matrix(expand.grid(a = c(0.1, 0.4, 0.7, 1), b = c(0.2, 0.3, 0.4), c = c(1.1, 1.3)))
for (linkage in LINKAGES) cutree(hclust(dist(grid), linkage), 4) # ties
for (linkage in LINKAGES) hclust(dist(grid, "manhattan"), linkage) # ties
set.seed(6) # Of 48 seeds and sizes that were tried, only this one ends otherwise on Arm.
kmeans(grid, 4) # ties

# ---- Formatting, which R has changed over the years ----
for (values in list(
  c(997697.46, 999078.2, 1002172), c(0, 0.0012345, 0.01, NA), c(-2.0853e-5, -7.683e-7, 1.515e-5, NA),
  rnorm(9) / 1e4, rnorm(9, 1000), rnorm(9) * 1e7
)) {
  summary(values)
  summary(data.frame(values, rest = seq_along(values)))
  print(summary(values))
  quantile(values, c(0.025, 1 / 3, 0.9), na.rm = TRUE)
}
summary(iris)
summary(letters)
summary(factor(c("a", NA)))
summary(airquality)
summary(c(TRUE, NA, FALSE))
print(head(iris))
print(table(mtcars$cyl, mtcars$gear))

# ---- Text becomes a factor before R 4.0 ----
file <- tempfile(fileext = ".csv")
writeLines(c("town,size,rain", "Oslo,7,76.3", "Bergen,3,225", "Alta,,42.1", "Oslo,6,80"), file)
towns <- read.csv(file)
print(towns)
summary(towns)
table(towns$town)
read.csv(file, row.names = NULL, stringsAsFactors = FALSE)

# ---- Errors and warnings ----
try(kmeans(grid, 30), silent = TRUE)
try(hclust(dist(c(1, NA, 3))), silent = TRUE)
suppressWarnings(cor(1:3, c(2, 2, 2)))

# ---- The sampler changes in R 3.6 ----
set.seed(2)
sample(20)
sample(1000, 5, replace = TRUE)
sample(5, 3, prob = 1:5)
rnorm(5)
