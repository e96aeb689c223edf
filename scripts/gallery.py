"""Remake docs/images by running the code in docs/gallery.md."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).resolve().parents[1] / "docs"


def main() -> None:
    page = (DOCS / "gallery.md").read_text("utf-8")
    code = "\n".join(re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL))
    with tempfile.TemporaryDirectory() as folder:
        hidden = os.environ | {"MPLBACKEND": "agg"}
        Path(folder, "page.py").write_text(code, "utf-8")
        subprocess.run([sys.executable, "page.py"], cwd=folder, env=hidden, check=True)
        for made in sorted(Path(folder).glob("*.png")):
            # 256 colours look the same, in a third of the bytes.
            with Image.open(made) as picture:
                small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
            small.save(target := DOCS / "images" / made.name, optimize=True)
            print(f"{target.name}: {target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
