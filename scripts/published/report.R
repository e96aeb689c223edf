# An analysis whose print-out, made by older R, stands for a published page in the tests.
options(width = 60)
cars <- scale(mtcars[, c(1:6, 11)])
pca <- prcomp(cars)
pca$rotation
head(pca$x, 4)
summary(pca)
set.seed(5)
km <- kmeans(cars, 4, nstart = 10)
km
tree <- hclust(dist(cars), "average")
groups <- cutree(tree, 3)
table(groups, km$cluster)
nrow(km$centers)
round(cor(cophenetic(tree), dist(cars)), 6)
table(groups, carburettors = mtcars$carb * 100000 + mtcars$gear)
flowers <- cutree(hclust(dist(iris[, 1:4]), "ward.D2"), 3)
flowers
