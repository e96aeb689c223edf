import pytest


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Write a file in a new folder, which is the current one."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="analysis.R"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write
