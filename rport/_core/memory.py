"""Refusing a job that cannot fit, before it starts."""

from contextlib import suppress
from pathlib import Path

from rport._core.errors import TooLargeError
from rport._core.options import settings

_ALWAYS_FITS = 2**25  # Bytes that are not worth asking the system about.
_CGROUP = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")
# For versions 2 and 1: the file with the limit, and the counters of what cannot be evicted. File
# cache counts as free, except for shared memory and tmpfs, which have no file to go back to.
_CGROUP_FILES = {
    "": ("memory.max", ("anon", "shmem")),
    "memory": ("memory.limit_in_bytes", ("total_rss", "total_shmem")),
}


def fits(size: float) -> bool:
    """Whether a job may take `size` more bytes."""
    return size <= _ALWAYS_FITS or size <= (settings.memory or available_memory())


def require_memory(size: float, job: str, way_round: str) -> None:
    """Raise unless a job may take `size` more bytes."""
    if fits(size):
        return
    needs = f"{job} needs {_in_units(size)} of memory"
    if settings.memory:
        allowed = _in_units(settings.memory)
        raise TooLargeError(f"{needs}, but the option `memory` allows {allowed}: {way_round}")
    raise TooLargeError(
        f"{needs}, but this process can get only {_in_units(available_memory())}: {way_round}. "
        "If the machine can swap that much, allow it with `r.options(memory=...)`, in bytes"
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
    """The room in each Linux control group that holds this process."""
    room = []
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers not in _CGROUP_FILES:
                continue
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                with suppress(OSError, ValueError):  # No such group, or its limit is "max".
                    room.append(
                        _room_in(_CGROUP / controllers / group, *_CGROUP_FILES[controllers])
                    )
    return room


def _room_in(group: Path, limit_file: str, counters: tuple[str, ...]) -> int:
    words = (group / "memory.stat").read_text().split()
    statistics = dict(zip(words[::2], words[1::2], strict=True))
    used = sum(int(statistics.get(counter, 0)) for counter in counters)
    return int((group / limit_file).read_text()) - used


def _in_units(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
