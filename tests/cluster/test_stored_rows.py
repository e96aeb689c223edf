"""0.1.0 stored R's row numbers in these results. They open with the default index's labels."""

import pickle

import numpy as np
import pytest

import rport as r
from tests.paths import DATA

ROWS_OF = {
    "pam": lambda fit: fit.silinfo.widths,
    "pam_summary": lambda fit: fit.silinfo.widths,
    "silinfo": lambda info: info.widths,
    "hcut": lambda fit: fit.silinfo.widths,
    "eclust_kmeans": lambda fit: fit.silinfo.widths,
    "eclust_pam": lambda fit: fit.medoids,
    "silhouette_sorted": lambda sil: sil.to_frame().set_axis(sil.row_names),
}


def unpickled(name):
    return pickle.loads((DATA / "0.1.0" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ROWS_OF)
def test_numbers_become_the_positions_of_the_named_rows(name):
    states = r.datasets.load("USArrests").index
    named, numbered = (ROWS_OF[name](unpickled(f"{name}-{kind}")) for kind in ("named", "numbered"))
    assert states[numbered.index].tolist() == named.index.tolist()
    np.testing.assert_array_equal(numbered, named)


def test_a_stored_fit_of_scaled_data_still_refuses_raw_data():
    with pytest.raises(r.RefusedError, match="raw"):
        r.predict(unpickled("prcomp_of_scaled-named"), r.datasets.load("USArrests"))
