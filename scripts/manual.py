"""MkDocs' hooks: the manual's first page from the README, and its reference from the docstrings."""

import inspect
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import rport
import rport.sklearn

ROOT = Path(__file__).parents[1]
# Any other subpackage has the name of its R package, which is then the page's title.
TITLES = {
    "_core": "Options, attributes and errors",
    "check": "Comparing with R",
    "datasets": "Data sets",
    "generics": "Generic functions",
    "io": "Files and rpy2",
    "sklearn": "scikit-learn estimators",
}


def public_members(value: Any) -> list[Any]:
    """A function or class itself, or those of a public module such as `rport.datasets`."""
    if not inspect.ismodule(value):
        return [value] if callable(value) else []
    members = [member for name, member in vars(value).items() if not name.startswith("_")]
    return [x for x in members if callable(x) and x.__module__.startswith(value.__name__)]


def reference_pages() -> dict[str, list[str]]:
    """The full paths of the public functions and classes, by subpackage."""
    pages = defaultdict(list)
    for name in sorted([*dir(rport), "sklearn"], key=lambda x: (x[0].isupper(), x.lower())):
        for member in public_members(getattr(rport, name)):
            package = member.__module__.split(".")[1]
            pages[package].append(f"{member.__module__}.{member.__name__}")
    return dict(sorted(pages.items(), key=lambda page: (page[0] in TITLES, page[0])))


def page_name(package: str) -> str:
    return f"reference/{package.strip('_')}.md"


def on_config(config: MkDocsConfig) -> None:
    assert config.nav is not None
    config.nav.append({"Reference": [page_name(package) for package in reference_pages()]})


def on_files(files: Files, config: MkDocsConfig) -> None:
    readme = (ROOT / "README.md").read_text("utf-8")
    readme = re.sub(r'(\]\(|src=")docs/', r"\1", readme)
    readme = re.sub(r"\[([^]]+)\]\((LICENSE|fixtures/[^)]*)\)", r"\1", readme)
    files.append(File.generated(config, "index.md", content=readme))
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8").replace("](docs/", "](")
    files.append(File.generated(config, "CHANGELOG.md", content=changelog))
    for package, paths in reference_pages().items():
        blocks = [f"# {TITLES.get(package, package)}", *(f"::: {path}" for path in paths)]
        files.append(File.generated(config, page_name(package), content="\n\n".join(blocks)))


class DocstringsAsInHelp(griffe.Extension):
    """Show the text that `help` shows, since some docstrings are completed on import."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring and obj.parent and obj.parent.is_module and obj.name in dir(rport):
            obj.docstring.value = inspect.getdoc(griffe.dynamic_import(obj.path)) or ""
