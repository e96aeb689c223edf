import numpy as np
from matplotlib.figure import Figure

from rport.graphics.lettering import measure


def test_many_texts_measure_about_as_each_does_alone():
    ax, texts = Figure().gca(), ["4031", "New Mexico", "sample_17 (b)", "$x$", ""]
    alone, together = measure(ax, texts, 10), measure(ax, texts * 30, 10)
    np.testing.assert_allclose(together[: len(texts)], alone, rtol=0.05, atol=1)
