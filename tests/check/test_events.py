"""What the recorder notes besides calls, in live R: gaps, seeds, files and places."""

import hashlib
import subprocess

import pytest

pytestmark = pytest.mark.live


def rows(report):
    return [(row["file"], row["line"], row["r"].partition("(")[0]) for row in report["calls"]]


def notes(report, topic):
    return [(note["line"], note["text"]) for note in report["notes"] if note["topic"] == topic]


def test_functions_that_rport_lacks_and_calls_inside_packages(check, script):
    status, report = check(
        script("""pdf(NULL); x <- scale(USArrests)
        f <- factanal(mtcars, 2)
        for (k in 2:3) m <- MASS::isoMDS(d <- dist(x), k = k, trace = FALSE)
        tree <- hclust(d); plot(tree); boxes <- rect.hclust(tree, k = 3)
        both <- function() cancor(x[, 1:2], x[, 3:4]); invisible(both())
        fit <- lm(mpg ~ wt, mtcars); summary(fit); t.test(1:9)
        workers <- parallel::makeCluster(1)
        far <- parallel::parLapply(workers, 2, function(k) kmeans(cars, k))
        parallel::stopCluster(workers)
    """)
    )
    assert status == 3
    assert {name for *_, name in rows(report)} == {"scale", "dist", "hclust"}
    assert notes(report, "not checked") == [
        (2, "stats::factanal is not in rport"),
        (3, "MASS::isoMDS is not in rport"),
        (5, "stats::cancor is not in rport"),
        (8, "works in another R process, whose calls are not recorded"),
    ]
    assert "Not checked: 4 listed steps." in report["summary"]


def test_a_function_that_masks_ours(check, script):
    status, report = check(
        script("""suppressMessages(library(fastcluster))
        d <- dist(cars)
        fast <- hclust(d)
        usual <- stats::hclust(d)
    """)
    )
    assert (status, rows(report)) == (3, [(None, 2, "dist"), (None, 4, "stats::hclust")])
    masked = "this is fastcluster::hclust, and rport has only stats::hclust"
    assert notes(report, "not checked") == [(3, masked)]


def test_seeds_and_what_moves_the_generator(check, script):
    _, report = check(
        script("""a <- kmeans(cars, 2)
        suppressWarnings(RNGversion("3.5.0"))
        seed <- 7; set.seed(seed)
        b <- kmeans(cars, 2); c <- kmeans(cars, 3)
        noise <- rbinom(1, 9, 0.5)
        p <- chisq.test(diag(2), simulate.p.value = TRUE, B = 9)
        d <- kmeans(cars, 2)
        unused <- rexp(1)
    """)
    )
    moves = "moves the generator before kmeans at line 7, so a port must draw the same"
    assert notes(report, "random numbers") == [
        (1, "random, and no seed is set: each run may give another result"),
        (2, 'in Python: r.RNGversion("3.5.0")'),
        (3, "in Python: r.set_seed(7)"),
        (5, moves),
        (6, moves),
    ]


def test_sourced_files_their_hashes_and_the_line_of_an_error(check, script):
    files = [
        script('source("R/steps.R")\nd <- measure(x)\nsource("R/broken.R")\nhclust(d)\n'),
        script(
            'x <- scale(cars[scan("rows.txt"), ])\nmeasure <- function(x)\n  dist(x)\n', "R/steps.R"
        ),
        script("1\n5\n9\n", "rows.txt"),
        script('\n\nstop("it broke")\n', "R/broken.R"),
    ]
    status, report = check(files[0])
    assert (status, rows(report)) == (2, [("R/steps.R", 1, "scale"), ("R/steps.R", 3, "dist")])
    assert (report["failure_file"], report["failure_line"]) == ("R/broken.R", 3)
    assert "it broke" in report["failure"]
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    assert [file["sha256"] for file in report["files"]] == hashes
    assert [file["role"] for file in report["files"]] == ["script", "script", "data", "script"]


def test_what_needs_a_screen_does_not_stop_the_run(check, script):
    status, report = check(script("View(cars)\nx <- edit(cars)\nwindows(); X11()\ndist(x)\n"))
    assert (status, rows(report)) == (0, [(None, 4, "dist")])
    assert {line for line, _ in notes(report, "passed over")} == {1, 2, 3}


def test_a_script_with_crlf_runs_from_its_own_place(check, script):
    script("1 4 9", "study/points.txt")
    code = """own <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
        d <- dist(scan(
          file.path(dirname(own), "points.txt")))
    """
    status, report = check(script(code.replace("\n", "\r\n"), "study/a.R"))
    assert (status, rows(report)) == (0, [(None, 2, "dist")])


def test_the_recorder_is_not_in_what_the_script_saves(check, script, tmp_path):
    path = script("""set.seed(1)
        gap <- cluster::clusGap(USArrests, kmeans, 3, B = 2, verbose = FALSE)
        saveRDS(gap, "gap.rds", compress = FALSE)
        methods <- list(dist, rev); save(gap, methods, file = "all.RData", compress = FALSE)
    """)
    assert check(path)[0] == 0
    for name in ("gap.rds", "all.RData"):
        assert b".rport" not in (tmp_path / name).read_bytes()
    later = 'stopifnot(identical(readRDS("gap.rds")$FUNcluster, kmeans))'
    subprocess.run(["Rscript", "-e", later], check=True)


def test_knitr_decides_which_code_runs(check, script):
    script("```{r}\ntree <- hclust(dist(x))\n```\n", "part.Rmd")
    text = """```{r}
x <- cars; k <- 4
```
```{r}
#| echo=FALSE, eval=FALSE
k <- 2
```
```{r cut, eval=FALSE}
groups <- cutree(tree, k); stopifnot(max(groups) == 4)
```
```{r child="part.Rmd"}
```
```{r}
<<cut>>
knitr::opts_chunk$set(eval = FALSE)
```
```{r}
stop("not run")
```
"""
    status, report = check(script(text, "a.qmd"))
    assert status == 0
    assert rows(report) == [("part.Rmd", 2, "dist"), ("part.Rmd", 2, "hclust"), (None, 9, "cutree")]
