"""Run a program, say what it took, and print tables: what measure.py and paths.py share."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# Without the other OPENBLAS variables, OpenBLAS picks its own best kernels.
ONE_CORE = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")} | {
    "GOMAXPROCS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class RunError(Exception):
    """A program ended with an error."""


@dataclass
class Usage:
    """What one run of a program printed and took, with the programs that it started."""

    output: str
    cpu_seconds: float
    wall_seconds: float
    mebibytes: float


def run(*command: str | Path, variables: Mapping[str, str] | None = None) -> Usage:
    """Run a command at the repository's root, on one core unless the variables set GOMAXPROCS."""
    start, environment = time.perf_counter(), ONE_CORE | dict(variables or {})
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True) as child,
    ):
        output = child.stdout.read() if child.stdout else ""
        _, status, used = os.wait4(child.pid, 0)
        if status != 0:
            errors.seek(0)
            raise RunError(f"{' '.join(map(str, command))}\n{errors.read()[-1000:].strip()}")
    return Usage(output, used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / 1024)


def build(package: str, program: Path, source: Path = ROOT) -> Path:
    """Build a Go program, on all cores."""
    subprocess.run(["go", "build", "-o", program, package], cwd=source, check=True)
    return program


def other_build(name: str, scratch: Path) -> Path:
    """Return the skybeam at a path, or else build that of a commit."""
    if Path(name).is_file():
        return Path(name).resolve()
    source = Path(tempfile.mkdtemp(dir=scratch))
    run("git", "archive", "--output", source / "source.tar", name)
    run("tar", "-xf", source / "source.tar", "-C", source)
    return build(".", source / "skybeam", source)


def row(*cells: str | float) -> None:
    """Print a table's row, with numbers to three digits."""
    texts = (cell if isinstance(cell, str) else f"{float(f'{cell:.3g}'):,.10g}" for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def header(*titles: str) -> None:
    """Start a table, whose columns after the first hold numbers."""
    print()
    row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))
