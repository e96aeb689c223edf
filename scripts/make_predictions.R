# Fits that R made and saved, with R's own nearest cluster for new rows: fixtures/predictions.rds.
library(cluster)
old <- USArrests[1:35, ]
new <- USArrests[36:50, ]
many <- iris[rep(1:150, 2)[1:120], 1:4]
more <- iris[121:150, 1:4]
nearest <- function(rows, centres, metric = "euclidean", by = rep(1, ncol(rows))) {
  both <- scale(rbind(as.matrix(centres), as.matrix(rows)), FALSE, by)
  k <- seq_len(nrow(centres))
  apply(as.matrix(dist(both, metric))[-k, k], 1, which.min)
}
mean_deviation <- function(x) colMeans(abs(scale(x, TRUE, FALSE)))
case <- function(fit, rows, centres, ...) list(fit = fit, rows = rows, expected = nearest(rows, centres, ...))
around_medoids <- function(fit, rows, ...) case(fit, rows, fit$medoids, ...)

x <- scale(old)
set.seed(2)
km <- kmeans(x, 4, nstart = 25)
scaled_new <- scale(new, attr(x, "scaled:center"), attr(x, "scaled:scale"))
chosen <- "manhattan"
with_gap <- new
with_gap[cbind(1:4, 1:4)] <- NA
set.seed(2)
whole <- kmeans(scale(USArrests), 4, nstart = 25)
saveRDS(list(
  cases = list(
    kmeans = case(km, scaled_new, km$centers),
    pam = around_medoids(pam(old, 4), new),
    manhattan = around_medoids(pam(many, 6, metric = "man"), more, "manhattan"),
    variable = around_medoids(pam(many, 6, metric = chosen), more, "manhattan"),
    stand = around_medoids(pam(old, 4, stand = TRUE), new, by = mean_deviation(old)),
    gaps = around_medoids(pam(old, 4, metric = "manhattan"), with_gap, "manhattan"),
    clara = around_medoids(clara(many, 6, metric = chosen), more, "manhattan"),
    clara_stand = around_medoids(clara(many, 5, stand = TRUE), more, by = mean_deviation(many))
  ),
  no_witness = pam(many, 6, metric = chosen, keep.data = FALSE),
  scaled = x,
  kmeans = whole$cluster,
  tree = cutree(hclust(dist(scale(USArrests)), "ward.D2"), 4),
  medoids = pam(scale(USArrests), 4, metric = "manhattan")$clustering,
  scores = prcomp(USArrests, scale. = TRUE, rank. = 2)$x
), "fixtures/predictions.rds", compress = "xz")
