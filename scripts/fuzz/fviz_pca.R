# Generated calls of factoextra's tables and plots of a PCA, get_clust_tendency, autoplot and broom.
source("inputs.R")
suppressPackageStartupMessages({
  library(broom)
  library(cluster)
  library(factoextra)
  library(ggfortify)
})
pdf(NULL)
maybe <- function(..., p = 0.3) Filter(function(each) chance(p), list(...))
call <- function(name, ...) attempt(suppressWarnings(do.call(name, c(...))))
spread <- function(n = some_size(7, 30)) {
  x <- matrix(normal(n * between(2, 5)), n) * pick(1, 1, 100, 0.01) + 4 * between(0, 2, n)
  if (chance(0.2)) x <- round(x * 4) + uniform(length(x)) %/% 0.25
  if (chance(0.9)) colnames(x) <- paste0(if (chance(0.1)) some_names(ncol(x)) else "v", seq_len(ncol(x)))
  if (chance(0.5)) rownames(x) <- paste0(some_names(n), "-", seq_len(n))
  if (chance(0.5)) as.data.frame(x) else x
}
some_pca <- function(x) {
  pick(prcomp(x, chance(0.9), scale. = chance(0.5)), prcomp(x, scale. = TRUE), princomp(x, cor = chance(0.5)))
}
any_pca <- function(x) if (chance(0.25)) FactoMineR::PCA(x, chance(0.7), graph = FALSE) else some_pca(x)
some_rule <- function() pick(list(cos2 = uniform() / 2), list(cos2 = between(2, 6)), list(contrib = between(1, 6)))
measures <- c("cos2", "contrib", "coord", "x", "y")

for (i in seq_len(count)) {
  x <- spread()
  two <- order(uniform(ncol(x)))[1:2]
  groups <- factor(between(1, 3, nrow(x)))
  k <- between(1, 4)
  if (chance(0.2)) pick( # R is slow to build a plot.
    call(pick("fviz_contrib", "fviz_cos2"), list(any_pca(x), pick("var", "ind")),
         maybe(axes = pick(two, two[1], seq_len(ncol(x))), top = between(1, 9), sort.val = pick("asc", "none"), p = 0.6)),
    pick(
      call(pick("fviz_pca_ind", "fviz_pca", "fviz_pca_biplot"), list(any_pca(x)), maybe(axes = two, select.ind = some_rule(), alpha.ind = one_of(measures)),
           pick(list(), list(habillage = groups), list(habillage = data.frame(groups, half = uniform(nrow(x)) < 0.5)),
                list(col.ind = one_of(measures)), list(col.ind = groups))),
      call("fviz_pca_var", list(any_pca(x)), maybe(axes = two, select.var = some_rule(), col.var = one_of(measures))),
      call("fviz_screeplot", list(any_pca(x)), maybe(choice = "eigenvalue", ncp = between(1, 6)))
    ),
    call("autoplot", list(some_pca(x)), maybe(data = pick(x, data.frame(groups, row.names = rownames(x))), scale = pick(0, 0.5), loadings = TRUE), if (chance(0.5)) list(x = two[1], y = two[2])),
    call("autoplot", pick(list(kmeans(x, k), x), list(pam(x, k)), list(pam(x, k), x), list(clara(x, k)), list(fanny(x, 2))))
  ) else pick(
    call(pick("get_eig", "get_eigenvalue", "get_pca", "get_pca_var", "get_pca_ind"), list(any_pca(x))),
    call(pick("get_eig", "get_pca_var", "get_pca_ind"), list(prcomp(some_matrix(some_size(2, 20), gaps = FALSE, extreme = FALSE)))),
    call("get_clust_tendency", list(round(as.matrix(x) %% 1000 * 8) / 8, between(1, nrow(x)), graph = FALSE), maybe(seed = between(-9, 99))),
    call(pick("tidy", "glance"), list(pick(kmeans(x, k), pam(x, k), pam(x, k, stand = TRUE)))),
    call("tidy", list(prcomp(x, scale. = chance(0.5)), pick("u", "v", "d"))),
    call("augment", pick(list(kmeans(x, k), x), list(pam(x, k)), list(pam(x, k), x), list(prcomp(x)), list(prcomp(x), x), list(prcomp(x), newdata = x[2:4, ])))
  )
}
