import pytest

import rport as r


@pytest.fixture
def containers(data):
    """What tests/data/workspace.R saved of R's less plain values."""
    with pytest.warns(r.DataWarning, match="'month', <R's yearmon>.*bare values"):
        return r.load(data / "containers.RData")


@pytest.fixture
def saved(tmp_path):
    """Save an object, and return the value that R would read."""
    from rport.io.unserialize import read_file

    def save(x, **arguments):
        r.saveRDS(x, tmp_path / "saved.rds", **arguments)
        return read_file(tmp_path / "saved.rds")

    return save


@pytest.fixture
def there_and_back(tmp_path):
    def travel(x, **arguments):
        r.saveRDS(x, tmp_path / "back.rds", **arguments)
        return r.readRDS(tmp_path / "back.rds", **arguments)

    return travel
