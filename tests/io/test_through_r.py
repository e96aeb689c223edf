"""What R saved loads with R's values, and returns to R identical."""

import subprocess

import numpy as np
import pandas as pd
import pytest

import rport as r

pytestmark = [pytest.mark.live, pytest.mark.filterwarnings("ignore:column 'month'")]

DIFFERING = """
before <- new.env(); after <- new.env()
load("before.RData", before); load("after.RData", after)
same <- vapply(ls(before), function(name) identical(before[[name]], after[[name]]), NA)
cat(names(which(!same)))
"""
# Each data set's numbers as plain doubles, beside the data sets themselves.
DATA_SETS = """
sets <- new.env()
files <- unique(sub(".*\\\\((.*)\\\\)", "\\\\1", data(package = "{0}")$results[, "Item"]))
data(list = files, package = "{0}", envir = sets)
save(list = ls(sets), envir = sets, file = "before.RData")
numbers <- eapply(sets, function(x) {{
  if (is.data.frame(x)) x <- unlist(lapply(Filter(is.numeric, as.list(x)), unclass))
  if (is.numeric(x)) as.double(unclass(x))
}})
saveRDS(numbers, "numbers.rds")
"""


@pytest.fixture
def in_r(tmp_path):
    def run(code):
        (tmp_path / "script.R").write_text(code, "utf-8")
        done = subprocess.run(["Rscript", "script.R"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def numbers_of(x):
    if isinstance(x, pd.DataFrame):
        x = x.loc[:, [dtype.kind in "iuf" for dtype in x.dtypes]]
        x = x.to_numpy(dtype=float, na_value=np.nan)
    elif isinstance(x, pd.Series):
        x = x.to_numpy(dtype=float, na_value=np.nan)
    return np.asarray(x, dtype=float).ravel(order="F")


@pytest.mark.parametrize("package", ["datasets", "MASS", "cluster", "ISLR", "vegan"])
def test_every_data_set(package, in_r, tmp_path):
    in_r(DATA_SETS.format(package))
    objects = r.load(tmp_path / "before.RData")
    assert len(objects) >= 9
    for name, numbers in r.readRDS(tmp_path / "numbers.rds").items():
        if numbers is not None:
            np.testing.assert_array_equal(numbers_of(objects[name]), numbers, name)
    inert = [name for name, x in objects.items() if isinstance(x, r.RObject)]
    assert inert == []
    r.save(objects, tmp_path / "after.RData")
    assert in_r(DIFFERING) == ""


@pytest.mark.parametrize("row_numbers", [False, True])
def test_every_container(row_numbers, data, in_r, tmp_path):
    (tmp_path / "before.RData").write_bytes((data / "containers.RData").read_bytes())
    objects = r.load(tmp_path / "before.RData", row_numbers=row_numbers)
    r.save(objects, tmp_path / "after.RData", row_numbers=row_numbers)
    # R never finds two readings of one environment identical, so this function is run instead.
    assert in_r(DIFFERING + "cat('', after$counter(3))") == "counter 5"


def test_a_whole_analysis(data, in_r, tmp_path):
    (tmp_path / "before.RData").write_bytes((data / "workspace.RData").read_bytes())
    objects = r.load(tmp_path / "before.RData")
    joined = objects["visits"].assign(cluster=objects["km"].cluster)
    scores = r.predict(objects["pca"], objects["new"])
    r.save(objects | {"joined": joined[::-1], "scores": scores}, tmp_path / "after.RData")
    checks = """with(after, stopifnot(
      identical(as.list(joined[8:1, ]), c(visits, list(cluster = km$cluster))),
      all.equal(scores, predicted), length(predict(model, visits)) == 8
    ))"""
    assert in_r(DIFFERING + checks) == ""


def test_values_made_here(in_r, tmp_path):
    from scipy import sparse

    offset = pd.Series(pd.to_datetime(["2021-01-01 00:00+05:30"]))
    values = {
        "offset": offset,
        "sparse": sparse.csr_array([[0, 1.5], [2, 0]]),
        "cube": np.arange(8).reshape(2, 2, 2),
        "code": r.RCall("apply(x[, 1], 2, function(v, k = 2) v/k)"),
        "kept": pd.DataFrame({"v": [1.0, 2.0]}, index=[0, 2]),
    }
    r.save(values, tmp_path / "a.rda", compress="zstd", row_numbers=True)
    in_r("""load("a.rda"); library(Matrix); stopifnot(
      format(offset, "%F %R") == "2021-01-01 00:00", validObject(sparse), sparse[1, 2] == 1.5,
      cube[2, 1, 1] == 4, identical(code, quote(apply(x[, 1], 2, function(v, k = 2) v/k))),
      identical(kept, data.frame(v = c(1, 5, 2))[-2, , drop = FALSE])
    )""")
