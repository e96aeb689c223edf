# Writes pca-summaries.rds: what FactoMineR's summary prints, which is not a value to record.
library(FactoMineR)

cars <- mtcars[c("mpg", "disp", "hp", "wt", "qsec", "drat")]
cars$cyl <- factor(mtcars$cyl)
fits <- list(
  PCA(cars, quanti.sup = 5:6, quali.sup = 7, ind.sup = c(9, 2), graph = FALSE),
  PCA(cars[1:5] * 100, scale.unit = FALSE, ncp = 2, quanti.sup = 5, ind.sup = 1, graph = FALSE),
  PCA(unname(as.matrix(cars[1:3])), ncp = 1, graph = FALSE)
)
settings <- list(
  list(ncp = 3), list(nb.dec = 1, nbelements = 2), list(nbind = 0, ncp = 1, nb.dec = 0),
  list(nbelements = Inf, nbind = 3, align.names = FALSE, ncp = 9, nb.dec = 5)
)
printed <- lapply(fits, function(fit) {
  lapply(settings, function(given) capture.output(do.call(summary, c(list(fit), given))))
})
saveRDS(list(fits = fits, settings = settings, printed = printed), "pca-summaries.rds", compress = "xz")
