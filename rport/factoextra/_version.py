"""What depends on ``options(factoextra=...)``. Running both versions showed each difference."""

from contextlib import AbstractContextManager
from copy import copy
from typing import Any

from rport._core.options import settings
from rport.base.random import RNG, resolve, using

OLD_SEED = 123
"""What 1.0.7 sets in `fviz_nbclust`, and by default in `get_clust_tendency`."""


def is_old() -> bool:
    """Whether to behave as factoextra 1.0.7."""
    return settings.factoextra == "1.0.7"


def stream_to_seed(rng: RNG | None) -> AbstractContextManager[Any]:
    """For a block that sets a seed. Only 2.0.0 then puts the caller's stream back."""
    return using(resolve(rng) if is_old() else copy(resolve(rng)))
