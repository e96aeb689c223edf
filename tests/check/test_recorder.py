"""The recorder, on scripts run by live R."""

import codecs
import subprocess
import sys

import pytest

from rport.check import r_process
from rport.check import run_r as recorder
from rport.check.recording import read_recording

pytestmark = pytest.mark.live


def seen(report):
    return [(row["line"], row["r"].partition("(")[0], row["count"]) for row in report["calls"]]


def test_the_script_computes_and_prints_what_it_would_alone(script):
    path = script("""
        cat(exists(".Random.seed"), ls(all.names = TRUE), search(), sys.nframe(), "\n")
        cat(commandArgs(), Sys.getenv("R_PROFILE_USER", "unset"), "\n")
        x <- scale(USArrests); invisible(kmeans(x, x[1:2, ])); cat(exists(".Random.seed"), "\n")
        set.seed(1)
        noisy <- function(value) { cat("used", runif(1), "\n"); value }
        kmeans(centers = noisy(3), iter.max = noisy(9), x = noisy(x), nstart = noisy(2))$size
        sample(size = noisy(2), prob = noisy(1:5), x = noisy(5:1))
        invisible(dist(1:3, p = noisy(2))); invisible(cutree(hclust(dist(1:3)), 2, h = noisy(1)))
        through <- function(...) kmeans(noisy(x), ...)$size; through(noisy(2), iter.max = noisy(5))
        maybe <- function(k, h) cutree(hclust(d <- dist(1:4)), k, h); try(maybe(h = 1))
        do.call("hclust", list(quote(dist(x)), "single")); (function(...) hclust(...))(dist(x))
        a <- 1:2; table(a, b = a); withVisible(print(1))$visible
        tryCatch(kmeans(x, 8, iter.max = 1), warning = function(w) conditionCall(w))
        tryCatch(hclust(x), error = function(e) conditionCall(e))
        prcomp(~ Murder + Rape, USArrests, subset = Assault > 100)$sdev
        factoextra::eclust(noisy(x), "kmeans", 2, graph = FALSE, nstart = noisy(2))$size
        summary.mine <- function(object, ...) ls(parent.frame())
        (function(local) summary(structure(1, class = "mine")))(1)
        pdf(NULL)
        by <- function(x) { cat(deparse(substitute(x)), length(parent.frame()), "\n"); dist(x) }
        heatmap(x[1:4, ], distfun = by, hclustfun = function(d) hclust(d * runif(1)))$rowInd
        names(formals(kmeans)); closeAllConnections(); runif(1); ls(all.names = TRUE)
    """)
    alone = subprocess.run(["Rscript", path, "-n", "a b"], capture_output=True, check=True)
    rport = [sys.executable, "-c", "from rport.cli import main; main()", "record"]
    watched = subprocess.run(
        [*rport, path, "-o", "run.rds", "--", "-n", "a b"], capture_output=True, check=True
    )
    assert watched.stdout.decode() == alone.stdout.decode()
    assert len(read_recording(path.with_name("run.rds")).calls) > 30


def test_the_ways_to_a_call(check, script):
    path = script("""x <- as.matrix(USArrests)
        d <- stats::dist(x)
        tree <- x |>
          dist("manhattan") |>
          hclust()
        cuts <- sapply(2:4, cutree, tree = tree)
        fit <- function(k) {
          kmeans(x, k)
        }
        for (k in 2:6) unseeded <- fit(k)
        try(kmeans(x, 0), silent = TRUE)
        library(cluster)
        widths <- silhouette(cuts[, 1], d)
        `%>%` <- magrittr::`%>%`
        scaled <- x %>%
          scale()
        drawn <- kmeans(matrix(rnorm(40), 20), sample(2:3, 1))
        for (i in 1:50) tree <- do.call(hclust, list(d * i))
        stopped <- tryCatch(kmeans(x, 9, iter.max = 1, nstart = 9), warning = identity)
        forked <- parallel::mclapply(2:3, function(k) cutree(tree, k), mc.cores = 2)
    """)
    status, report = check(path)
    rows = seen(report)
    assert status == 0
    assert rows[:11] == [
        (2, "stats::dist", 1),
        (4, "dist", 1),
        (5, "hclust", 1),
        (6, "cutree", 3),
        (8, "kmeans", 5),
        (11, "kmeans", 1),
        (13, "silhouette", 1),
        (16, "scale", 1),
        (17, "rnorm", 1),
        (17, "sample", 1),
        (17, "kmeans", 1),
    ]
    assert rows[11:] == [(18, "hclust", 50), (19, "kmeans", 1), (20, "cutree", 2)]


def test_what_is_not_ours_is_passed_over(check, script):
    status, report = check(
        script("""scale <- function(x) x / 2
        half <- scale(1:4)
        fit <- lm(mpg ~ wt, mtcars); print(summary(fit)); predict(fit); fitted(fit)
        print("hello"); summary(ecdf(1:3)); str(fit); as.matrix(mtcars); t.test(1:9)
        real <- base::scale(1:4)
        fit <- factoextra::eclust(USArrests, "kmeans", k = 2, graph = FALSE)
    """)
    )
    assert (status, seen(report)) == (0, [(5, "base::scale", 1), (6, "factoextra::eclust", 1)])


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ('stop("it broke")', "it broke"),
        ("quit(status = 4)", "status 4"),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL)", "R died"),
        ("1 +* 2", "unexpected"),
    ],
)
def test_calls_before_a_failure_are_reported(check, script, ending, words):
    status, report = check(script(f"d <- dist(1:3)\n{ending}\nhclust(d)\n"))
    assert (status, [row["verdict"] for row in report["calls"]]) == (2, ["identical"])
    assert words in report["failure"]


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("quit()", 0, None),
        ("cutree(hclust(d), h = Inf)", 1, "Inf"),
        ("prcomp(cars, scaled = TRUE)", 1, "R ignores it"),
        ("cluster::clusGap(cars, function(x, k) kmeans(x, k), 2, B = 2)", 3, "R function"),
        ('RNGkind("Wichmann-Hill"); runif(1)', 3, "generator"),
        ("kmeans(cars, 2, iter.max = 9 + rpois(1, 3))", 3, "in the middle of the call"),
    ],
)
def test_statuses(check, script, code, status, words):
    found, report = check(script(f"d <- dist(1:3)\n{code}\n"))
    assert found == status
    assert not words or any(words in (row["detail"] or "") for row in report["calls"])


def test_a_call_that_fails_early_keeps_its_other_arguments(check, script):
    code = """points <- 1:3; try(dist(points, "none"))
        try((function(own) { own <- 1:4; dist(own, "none") })())
        try((function(late) dist(late, "none"))(quit(status = 1)))
    """
    status, report = check(script(code))
    assert (status, [row["agrees"] for row in report["calls"]]) == (3, [True, True, False])
    shown = [f"r.dist({name}, method='none')" for name in ("points", "own", "late")]
    assert [row["python"] for row in report["calls"]] == shown


def test_nothing_to_check(check, script):
    assert check(script("x <- 1 + 1\n"))[0] == 2


def test_windows_files_and_odd_names(check, script):
    text = '# Año\r\nx <- c("é" = 1,\r\n  ñ = as.numeric(commandArgs(TRUE)))\r\ndist(x)'
    status, report = check(script(codecs.BOM_UTF8 + text.encode(), "-análisis (1) 'a'.R"), "5")
    assert (status, seen(report)) == (0, [(4, "dist", 1)])


def test_the_c_locale(check, script, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    status, report = check(script('d <- dist(c("é" = 1, b = 2))\ntable(c("a", "B"))\n'))
    assert (status, [row["verdict"] for row in report["calls"]]) == (
        3,
        ["identical", "not covered"],
    )


def test_r_markdown(check, script, tmp_path):
    (tmp_path / "report").mkdir()
    script("a\n1\n5\n9\n", "report/data.csv")
    text = """---
params:
  k: 2
---
```{r error=TRUE}
stop("shown in the document")
d <- dist(read.csv("data.csv"))
```
```{r eval=FALSE}
stop("not run")
```
There are `r max(cutree(tree <- hclust(d), params$k))` groups.
```{r}
plot(tree)
```
"""
    status, report = check(script(text.replace("\n", "\r\n"), "report/a.Rmd"))
    rows = [(7, "read.csv", 1), (7, "dist", 1), (12, "hclust", 1), (12, "cutree", 1)]
    assert (status, seen(report)) == (0, rows)
    assert not list(tmp_path.rglob("*.pdf"))


def test_the_users_profile_is_read(check, script):
    script("points <- c(1, 4, 9)\n", ".Rprofile")
    assert check(script("d <- dist(points)\n"))[0] == 0


def test_only_a_recording_is_replaced(script, tmp_path):
    path, output = script("d <- dist(1:3)\n"), tmp_path / "run.rds"
    for _ in range(2):
        assert recorder.record(path, output) == ""
    with pytest.raises(FileExistsError, match="not a recording"):
        recorder.record(path, path)
    with pytest.raises(FileExistsError, match="not a recording"):
        recorder.record(script('saveRDS(1, "run.rds")\n'), output)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["analysis.R", "run.rds"]


def test_a_large_input_is_stored_once(script, tmp_path):
    code = "x <- matrix(rt(1e5, 9), ncol = 10)\nfor (i in 1:20) v <- var(x)\n"
    recorder.record(script(code), tmp_path / "run.rds")
    assert (tmp_path / "run.rds").stat().st_size < 1e6


def test_the_limits_of_a_recording(check, script, monkeypatch):
    monkeypatch.setattr(r_process, "MAX_CALLS", 5)
    monkeypatch.setattr(r_process, "MAX_BYTES", 100_000)
    status, report = check(script("d <- dist(1:300)\nfor (i in 1:9) d <- dist(1:3)\n"))
    details = [(row["count"], row["detail"] or "") for row in report["calls"]]
    assert (status, [count for count, _ in details]) == (3, [1, 3, 1])
    assert "size limit" in details[0][1]
    assert "limit of 5 calls" in details[2][1]


def test_attributes_that_r_only_carries_along(check, script):
    status, report = check(
        script("""x <- scale(na.omit(as.matrix(airquality)))
        fit <- cluster::pam(x, 2); rho <- cor(x)
        counts <- scale(xtabs(~ cyl + gear, mtcars))
        str(na.omit(airquality))
    """)
    )
    assert [row["verdict"] for row in report["calls"]] == ["identical"] * 4 + ["not covered"]
    assert (status, "na.action" in report["calls"][-1]["detail"]) == (3, True)


def test_arguments_that_a_failed_call_never_read(check, script):
    _, report = check(
        script("""k <- 2
        try(dist(k + 1, "none"))
        try(dist(as.matrix(cars), "none"))
        `+` <- function(a, b) quit(status = 1); try(dist(k + 1, "none"))
        fit <- prcomp(~ ., airquality, na.action = na.omit)
    """)
    )
    assert [(row["python"], row["verdict"]) for row in report["calls"]] == [
        ("r.dist(k + 1, method='none')", "both fail"),
        ("r.dist(r.as_matrix(cars), method='none')", "not covered"),
        ("r.dist(k + 1, method='none')", "not covered"),
        ("r.prcomp('~.', airquality, na_action='na.omit')", "identical"),
    ]


def test_a_comment_in_inline_code(check, script):
    status, report = check(script("Of `r n <- 3 # rows` rows, `r dist(1:n)[1]`.\n", "a.Rmd"))
    assert (status, seen(report)) == (0, [(1, "dist", 1)])


def test_a_script_is_an_argument_after_two_dashes(check, script):
    assert check(script("source(commandArgs(TRUE))"), "--", script("dist(1:3)", "b.R"))[0] == 0


def test_general_functions_are_rows_only_where_the_script_calls_them(check, script):
    status, report = check(
        script("""tree <- as.dendrogram(hclust(dist(1:4)))
        turned <- rev(tree)
        backwards <- rev(1:3); bins <- cut(1:9, 3); groups <- split(1:4, c("a", "b"))
        spread <- apply(matrix(sqrt(1:600), 300), 1, sd)
        fit <- summary(lm(mpg ~ factor(cyl), mtcars)); t <- t.test(1:9); b <- boxplot.stats(1:9)
        last <- dist(1:3)
    """)
    )
    rows = [row for row in seen(report) if row[0] in (2, 4, 6)]
    assert (status, rows) == (0, [(2, "rev", 1), (4, "sd", 100), (6, "dist", 1)])
    assert {name for line, name, _ in seen(report) if line == 5} <= {"factor"}
    assert [(note["line"], note["text"]) for note in report["notes"]] == [
        (4, "only its first 100 calls are compared")
    ]


def test_no_false_alarm(check, script):
    status, report = check(
        script("""d <- as.dist(vegan::vegdist(USArrests))
        p <- prcomp(t(scale(USArrests)))
        m <- cluster::pam(USArrests, 3, nstart = NA)
        s <- summary(data.frame(a = 1:3, d = as.Date("2024-01-01") + 0:2))
    """)
    )
    assert status in (0, 3)
    assert {"as.dist", "prcomp", "cluster::pam"} <= {name for _, name, _ in seen(report)}
    assert all(row["agrees"] for row in report["calls"])
