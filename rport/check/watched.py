"""What the recorder is to watch, in the form that it reads: R's DCF."""

import hashlib
import json
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rport._core.registry import (
    TABLES,
    declared_classes,
    declared_functions,
    r_class_of,
    r_functions,
    result_classes,
)
from rport._kernels import cache as disk_cache
from rport._kernels.numba_private import cache_folders

_TRAITS = ("general", "draws", "prints", "eager", "incidental")
_FIELDS = (
    "package",
    "role",
    "names",
    "except",
    "argument",
    "takes",
    "keeps",
    "calls_back",
    "prints_for",
    "traits",
)
_OTHER_PLAIN_CLASSES = ("table", "xtabs", "Date", "POSIXct", "grouped_df")


class Declared(NamedTuple):
    """What a check needs of the whole registry."""

    settings: str
    """For the recorder."""
    groups: str
    """For the recorder: one record for each group of functions."""
    names: list[list[str]]
    """The package, R's name and the Python name of each function."""


def what_is_declared() -> Declared:
    """The registry is whole only once all of rport is imported, its plots too.

    That would be a third of a short check, so this is kept beside the kernels, under a hash of the
    source.
    """
    declared = [*declared_classes(), *(entry.function for entry in declared_functions())]
    if not all(own.__module__.partition(".")[0] == "rport" for own in declared):
        return _from_registry()
    name = f"declared-{_source_hash()}"
    if (kept := disk_cache.read(cache_folders(), name)) is None:
        kept = json.dumps(_from_registry()).encode()
        disk_cache.write(cache_folders(), name, kept)
    return Declared(*json.loads(kept))


def _from_registry() -> Declared:
    names = [[entry.package, entry.name, entry.python_name] for entry in r_functions().values()]
    return Declared(_settings(), _groups(), sorted(names))


@cache
def _source_hash() -> str:
    found = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        if path.suffix in (".py", ".pyi", ".toml") and path.is_file():
            found.update(path.read_bytes())
    return found.hexdigest()[:32]


def _groups() -> str:
    """The first group that names a function decides its role."""
    groups = [*_recorded(), *_listed()]
    return "\n".join(as_dcf(dict.fromkeys(_FIELDS, "") | group) for group in groups)


def _settings() -> str:
    results = (name for cls in result_classes() for name in r_class_of(cls)[:1])
    nested = (r_class_of(cls)[0] for cls in result_classes() if hasattr(cls, "flattened"))
    return as_dcf(
        {
            "nested_classes": " ".join(nested),
            "passing_on": _table()["passing_on"],
            "stored_classes": " ".join([*TABLES, *_OTHER_PLAIN_CLASSES, *results]),
        }
    )


def as_dcf(fields: Mapping[str, object]) -> str:
    return "".join(f"{name}: {value}\n" for name, value in fields.items())


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("watched.toml").read_text("utf-8"))


def _recorded() -> Iterator[dict[str, str]]:
    for function in r_functions().values():
        yield {
            "package": function.package,
            "role": "recorded",
            "names": function.name,
            "argument": function.reads,
            "takes": " ".join(function.recorded_classes),
            "keeps": " ".join(function.keeps),
            "calls_back": " ".join(function.calls_back),
            "prints_for": " ".join(function.printing_classes),
            "traits": " ".join(trait for trait in _TRAITS if getattr(function, trait)),
        }


def _listed() -> Iterator[dict[str, str]]:
    for role, packages in _table()["roles"].items():
        is_general = role == "general"
        for package, listed in packages.items():
            left_out = [word[1:] for word in listed.split() if word.startswith("-")]
            by_arguments = defaultdict(list)
            for word in listed.split():
                name, _, arguments = word.rstrip(")").partition("(")
                if not name.startswith("-"):
                    by_arguments[arguments].append(name)
            for arguments, names in by_arguments.items():
                yield {
                    "package": package,
                    "role": "unrecorded" if is_general else role,
                    "names": " ".join(names),
                    "except": " ".join(left_out),
                    "argument": arguments.replace(",", " "),
                    "traits": "general" * is_general,
                }
