import pytest

import rport as r
from rport.base.random import using
from rport.check.port.run import Job
from rport.check.port.trace import traced
from rport.check.published.judge_text import compared_with_text


@pytest.fixture
def report_on_text(tmp_path):
    """Compare some Python with a text, in this process."""

    def compare(text, code, suffix=".txt"):
        number = len(list(tmp_path.iterdir()))
        page, script = tmp_path / f"page{number}{suffix}", tmp_path / f"port{number}.py"
        page.write_bytes(text.encode())
        script.write_text(code, "utf-8")

        def run(settings):
            now = r.options()
            with using(r.RNG()), r.options(lapack=now.lapack, factoextra=now.factoextra):
                return traced(Job(script, older=settings, for_text=True))

        return compared_with_text(page, script, run)

    return compare
