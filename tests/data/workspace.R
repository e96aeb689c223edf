# The script of workspace.RData, containers.RData and encodings/. The data are synthetic.
set.seed(1)
visits <- tibble::tibble(
  day = as.Date("2024-02-27") + 0:7,
  seen = as.POSIXct("2024-02-27 00:30", tz = "Asia/Tokyo") + 86400 * 0:7,
  shop = factor(rep(c("south", "north"), 4), c("south", "north")),
  spent = c(1, 2, 1.5, 40, 42, 39, 2.5, 41),
  items = c(1L, 3L, 2L, 9L, 8L, 9L, 1L, 7L)
)
x <- visits[c("spent", "items")]
model <- lm(spent ~ items + shop, visits)
km <- kmeans(x, as.matrix(x[c(1, 4), ]))
hc <- hclust(dist(x))
pca <- prcomp(x, scale. = TRUE)
new <- data.frame(items = c(2, 8), spent = c(3, 30))
predicted <- predict(pca, new)
means <- aggregate(spent ~ km$cluster, visits, mean)$spent
save(visits, model, km, hc, pca, new, predicted, means, file = "workspace.RData", compress = "xz")

columns <- data.frame(v = c(1, 2, 9))
columns$wait <- as.difftime(c(1.5, NA, 0.1), units = "weeks")
columns$clock <- hms::hms(c(1, 3600.5, NA))
columns$far <- as.Date(c("0001-01-01", "9999-12-31", NA))
columns$endless <- .Date(c(-Inf, 0, Inf))
columns$summer <- as.POSIXct(c("2021-07-01 12:00:00.25", "1950-01-01 00:00:00", NA), "Europe/Paris")
columns$local <- .POSIXct(c(0, 1e9 + 0.1, NA))
columns$fields <- as.POSIXlt(c("2021-07-01 12:00", "2021-01-01 00:30", NA), "Europe/Paris")
columns$listed <- list(1, 2:3, list(a = "a"))
columns$pair <- cbind(a = 1:3 / 2, b = 4:6)
columns$inner <- data.frame(p = 1:3, q = c("x", "y", NA))
columns$unsure <- addNA(factor(c("a", NA, "b")))
columns$answer <- haven::labelled(c(1, 2, 7), c(no = 1, yes = 2), label = "Agrees")
columns$id <- bit64::as.integer64(c("9007199254740993", NA, "-1"))
columns$z <- c(1i, NA, 2 + 3i)
columns$bytes <- as.raw(1:3)

square <- matrix(c(2, 0, 1, 0, 3, 0, 1, 0, 4), 3, dimnames = list(letters[1:3], letters[1:3]))
general <- Matrix::Matrix(square * 1:3, sparse = TRUE)
matrices <- list(
  general, as(general, "RsparseMatrix"), as(general, "TsparseMatrix"), general > 2,
  as(general, "nMatrix"), Matrix::Matrix(square, sparse = TRUE), Matrix::triu(general),
  Matrix::diagN2U(Matrix::tril(general)), Matrix::Diagonal(3), Matrix::Diagonal(x = c(1, 5, 2)),
  Matrix::Matrix(square * 1:3, sparse = FALSE), Matrix::Matrix(square, sparse = FALSE),
  Matrix::pack(Matrix::Matrix(square, sparse = FALSE)),
  Matrix::pack(Matrix::tril(Matrix::Matrix(square * 1:3, sparse = FALSE))),
  Matrix::chol(Matrix::Matrix(square, sparse = FALSE)), as(Matrix::Matrix(square, sparse = FALSE), "corMatrix")
)
names(matrices) <- paste(vapply(matrices, class, ""), seq_along(matrices))
dense <- lapply(matrices, function(m) unname(as.matrix(m) + 0))

Point <- methods::setClass("Point", representation(x = "numeric", tag = "character"))
point <- Point(x = c(1, 2), tag = "a")
rm(Point)
counter <- local({ count <- 2; self <- environment(); compiler::cmpfun(function(by = 1) count + by) })
partly_named <- list(tree = hc, 1, 2)
scalars <- list(1, "a")
series <- ts(cbind(u = 1:3, v = 4:6), start = c(2000, 2), frequency = 4)
cube <- array(1:8, c(2, 2, 2), list(side = c("a", "b"), NULL, NULL))
counts <- Titanic
dates <- structure(as.Date("2020-01-01") + 0:3, dim = c(2, 2))
cells <- matrix(list(1, "a", 2:3, NULL), 2)
odd <- data.frame(v = 1:2, month = structure(c(2000, 2000.5), class = "yearmon"))
whole <- data.frame(v = c(10, 20, NA, 40, 50), w = c(0, 1, 5, 9, 8))
kept <- na.omit(whole)
fits <- list(
  km = kmeans(kept, as.matrix(kept[c(1, 3), ])), hc = hclust(dist(kept)), d = dist(kept),
  pca = prcomp(kept), pam = cluster::pam(kept, 2)
)
fits$km$means <- c(15, 45)
attr(fits$d, "maxdist") <- 1
applied <- hclust(dist(apply(whole[-3, ], 2, function(x, k = 2) if (k > 1) x / max(x) else { x })))
lazy <- local({
  before <- options(scipen = 100)
  on.exit(options(before))
  list(fixed = as.character(c(1e5, 1e-7)))
})
lazy$digits <- as.character(c(1e5, 0.1 + 0.2, 123456789012345678, NaN, NA))
save(
  columns, matrices, dense, point, counter, partly_named, scalars, series, cube, counts, dates,
  cells, odd, whole, kept, fits, applied, lazy,
  file = "containers.RData", compress = "xz"
)

dir.create("encodings", showWarnings = FALSE)
d <- list(
  v = c(0.1, NA, NaN, -Inf), n = c(1L, NA), text = c("a b\n\"é?\\", "", NA), z = 1i,
  bytes = as.raw(c(0, 255)), steps = 1:3, f = sum
)
for (compress in c("gzip", "bzip2", "xz", "zstd")) {
  saveRDS(d, sprintf("encodings/%s.rds", compress), compress = compress)
}
for (version in 2:3) {
  name <- function(kind) sprintf("encodings/%d-%s", version, kind)
  saveRDS(d, name("ascii.rds"), ascii = TRUE, version = version)
  writeBin(serialize(d, NULL, ascii = NA, version = version), name("hexadecimal.rds"))
  writeBin(serialize(d, NULL, xdr = FALSE, version = version), name("native.rds"))
  save(d, file = name("ascii.rda"), ascii = TRUE, compress = "gzip", version = version)
  save(d, file = name("zstd.rda"), compress = "zstd", version = version)
}
