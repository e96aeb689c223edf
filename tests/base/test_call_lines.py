import pytest

from rport._format.calls import call_lines

# From R: deparse(call, width.cutoff).
DEPARSED = [
    (
        60,
        [
            "princomp(formula = ~mpg + cyl + disp + hp + drat + wt + qsec + ",
            "    vs + am + gear + carb, data = mtcars, cor = TRUE)",
        ],
    ),
    (
        70,
        [
            "princomp(formula = ~mpg + cyl + disp + hp + drat + wt + qsec + vs + am + ",
            "    gear + carb, data = mtcars, cor = TRUE)",
        ],
    ),
    (
        60,
        [
            'PCA(X = cars, scale.unit = FALSE, ncp = 2, ind.sup = 1:2, quanti.sup = c("drat", ',
            '    "qsec"), quali.sup = 7:8, row.w = weights, col.w = c(9, 0.1, ',
            "    0.2, 50), graph = FALSE)",
        ],
    ),
    (
        70,
        [
            'PCA(X = cars, scale.unit = FALSE, ncp = 2, ind.sup = 1:2, quanti.sup = c("drat", ',
            '    "qsec"), quali.sup = 7:8, row.w = weights, col.w = c(9, 0.1, 0.2, 50), ',
            "    graph = FALSE)",
        ],
    ),
]


@pytest.mark.parametrize(("cutoff", "lines"), DEPARSED)
def test_calls_break_where_r_breaks_them(cutoff, lines):
    assert call_lines("".join(line.lstrip() for line in lines), cutoff) == lines
