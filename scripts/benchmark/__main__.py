"""Time rport beside R and its Python peers, and check in the same run that its answers are R's.

    python scripts/benchmark [speed] [slow] [startup] [size] [--only TEXT]

It prints the Markdown tables of docs/performance.md. `speed` and `slow` need R, rpy2 and the
`benchmark` extra, and `size` needs Linux and 6 GB.
It exits with 1 if an answer differs; a missed target is only reported.
"""

import platform
from importlib.metadata import version

import click
import psutil
from threadpoolctl import threadpool_info

PARTS = ("speed", "slow", "startup", "size")
WIDTHS = {"+avx512f": 512, "+avx2": 256, "+avx": 256}


def vector_bits() -> int:
    """The width of the vectors that the kernels are compiled for, which NUMBA_CPU_FEATURES sets."""
    from numba.core.registry import cpu_target

    *_, features = cpu_target.target_context.codegen().magic_tuple()
    return next((bits for name, bits in WIDTHS.items() if name in features.split(",")), 128)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--only", default="", help="Keep the cases whose title matches this pattern.")
def main(parts: tuple[str, ...], only: str) -> None:
    import processes
    import scipy.linalg  # noqa: F401  Loads the BLAS that is reported below.

    packages = ("numpy", "pandas", "scipy", "numba", "scikit-learn", "fastcluster")
    kernels = {each.get("architecture") for each in threadpool_info()} - {None}
    print(
        f"{psutil.cpu_count()} CPUs ({platform.machine()}, {vector_bits()}-bit vectors, "
        f"OpenBLAS {', '.join(kernels)}), "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in packages)
    )
    agreed = True
    for part in parts or PARTS:
        print()
        if part == "speed":
            import speed

            agreed = speed.report(only)
        elif part == "slow":
            import slow_paths

            slow_paths.main()
        elif part == "startup":
            processes.report_startup()
        else:
            processes.report_size(only)
    raise SystemExit(0 if agreed else 1)


main()
