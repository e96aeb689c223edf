"""Refusing a job that cannot fit, before it starts."""

from contextlib import suppress
from pathlib import Path

from rport._core.errors import TooLargeError

_ALWAYS_FITS = 2**25
_CGROUP = Path("/sys/fs/cgroup")


def require_memory(size: float, job: str, way_round: str) -> None:
    """Raise unless the process can get `size` more bytes."""
    if size > _ALWAYS_FITS and size > (room := available_memory()):
        raise TooLargeError(
            f"{job} needs {_in_units(size)} of memory, but this process can get only "
            f"{_in_units(room)}: {way_round}"
        )


def require_copies(count: int, name: str, copies: float = 1) -> None:
    """Raise unless there is room for so many working copies, as doubles, of `count` values."""
    if (size := 8 * count * copies) > _ALWAYS_FITS:
        job = f"working on the {count:,} values of `{name}`"
        require_memory(size, job, "use fewer rows or columns")


def available_memory() -> int:
    """Bytes left under the tightest of the machine's, the container's and the process's limits."""
    import psutil

    room = [psutil.virtual_memory().available, *_cgroup_room()]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            limit = process.rlimit(kind)[0]
            if limit != psutil.RLIM_INFINITY:
                room.append(limit - taken)
    return max(0, int(min(room)))


def _cgroup_room() -> list[int]:
    """The room in each Linux control group that holds this process. File cache counts as free."""
    room = []
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers not in ("", "memory"):
                continue
            limit, used = (
                ("memory.limit_in_bytes", "total_rss") if controllers else ("memory.max", "anon")
            )
            own = Path(path.lstrip("/"))
            for folder in (_CGROUP / controllers / each for each in (own, *own.parents)):
                with suppress(OSError, ValueError, KeyError):  # No such group, or "max".
                    words = (folder / "memory.stat").read_text().split()
                    stat = dict(zip(words[::2], words[1::2], strict=True))
                    room.append(int((folder / limit).read_text()) - int(stat[used]))
    return room


def _in_units(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
