# The script of objects.rds: values as a user's saveRDS() writes them, compact forms and all.
x <- scale(USArrests[1:6, ])
latin <- iconv("Año", "UTF-8", "latin1")
set.seed(1)
saveRDS(compress = "xz", file = "objects.rds", list(
  tree = hclust(dist(x[, -1]^2, "manhattan"), method = "ward.D2"),
  cut = cutree(hclust(dist(x[, -1]^2, "manhattan"), method = "ward.D2"), 2),
  fit = kmeans(x, 2),
  pca = prcomp(USArrests, scale. = TRUE),
  predicted = predict(prcomp(USArrests, scale. = TRUE), USArrests[1:2, ]),
  scaled = x,
  sequence = 1:5,
  deferred = list(whole = as.character(c(1L, NA, 100000L)), real = as.character(c(1e5, 0.1, 1 / 3))),
  sorted = sort(c(3, 1, 2)),
  frame = data.frame(
    n = c(1L, NA), yes = c(NA, TRUE), word = c(latin, NA), kind = factor(c(NA, "b"), c("b", "a")),
    day = as.Date(c("2020-02-29", NA))
  ),
  subset = iris[2:3, 1:2]
))
