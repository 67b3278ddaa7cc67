"""Time every feature through every interface, and rank the cases by their time over what their jobs need.

A job needs the program's start, frames of links, bytes read or written, and arithmetic, as cases.py counts them.
These are priced in the same run: at a link's frame in downtown, Python's JSON parser and numpy's matrix product.
It needs a Python with numpy, pandas, pyarrow and gymnasium, and SKYBEAM_TESTDATA for the real cities.
"""

import argparse
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from cases import PYTHON, SKYBEAM, Case, Command, Input, Output, Program, Word, cases, flight
from timing import HERE, ROOT, RunError, Usage, build, header, other_build, row, run

LARGE = 10


def size(path: Path) -> int:
    """Return the bytes of a file or a folder."""
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


@dataclass
class Timed:
    """What a command took, and the files that it read or wrote."""

    usage: Usage
    words: list[str]
    inputs: list[Path]
    outputs: list[Path]


@dataclass
class Runner:
    """Runs commands with one build of skybeam, and keeps the inputs that they need."""

    skybeam: Path
    scratch: Path
    made: dict[Command, Path] = field(default_factory=dict)

    def run(self, command: Command) -> Timed:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        words, inputs, outputs = [], [], []
        for word in command:
            if isinstance(word, Input):
                if word.command not in self.made:
                    self.made[word.command] = self.run(word.command).outputs[0]
                inputs.append(self.made[word.command])
                words.append(f"{word.prefix}{inputs[-1]}")
            elif isinstance(word, Output):
                outputs.append(folder / word.name)
                words.append(str(outputs[-1]))
            else:
                words.append(str(self.program(word) if isinstance(word, Program) else word))
        variables = {"SKYBEAM": str(self.skybeam), "PYTHONPATH": str(ROOT / "policies/python/src")}
        return Timed(run(*words, variables=variables), words, inputs, outputs)

    def program(self, program: Program) -> Path:
        if program == SKYBEAM:
            return self.skybeam
        built = self.scratch / Path(program.package).name
        return built if built.exists() else build(program.package, built)

    def least_seconds(self, *command: Word) -> float:
        return min(self.run(command).usage.cpu_seconds for _ in range(3))


class Prices:
    """The CPU seconds of each kind of work."""

    def __init__(self, runner: Runner) -> None:
        self.start = runner.least_seconds(SKYBEAM, "--help")
        self.python = runner.least_seconds(PYTHON, "-c", "import skybeam")
        plain = flight("", 20_000)
        self.frame = (runner.least_seconds(*plain.command) - self.start) / plain.frames
        self.byte, self.operation = map(
            float, runner.run((PYTHON, HERE / "clients.py", "yardsticks")).usage.output.split()
        )

    def need(self, case: Case, timed: Timed) -> float:
        stored = sum(map(size, timed.inputs + timed.outputs))
        starting = self.start + self.python * any(PYTHON in word for word in timed.words)
        return starting + case.frames * self.frame + case.operations * self.operation + stored * self.byte


def measure(small: Case, large: Case, runner: Runner, prices: Prices, other: Runner | None) -> list[str | float]:
    """Return a case's row."""
    first, timed = runner.run(small.command), runner.run(large.command)
    seconds = timed.usage.cpu_seconds
    print(f"{large.name}: {seconds:.2f} s: {shlex.join(timed.words)}", file=sys.stderr)
    growth = seconds / first.usage.cpu_seconds
    cells: list[str | float] = [large.name, seconds / prices.need(large, timed), seconds, growth, timed.usage.mebibytes]
    if other is None:
        return cells
    if large.command[0] not in (SKYBEAM, PYTHON):  # built from this tree, so the other has no such program
        return [*cells, ""]
    try:
        return [*cells, other.run(large.command).usage.cpu_seconds / seconds]
    except RunError:
        return [*cells, "fails"]


def main() -> None:
    """Measure the chosen cases, and print them with the worst first."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression that picks cases by name")
    parser.add_argument("--list", action="store_true", help="print the names, and time nothing")
    parser.add_argument("--skybeam", type=Path, help="the program to time; a build of this tree if omitted")
    parser.add_argument("--against", help="another build or a commit, whose time is given as a multiple of ours")
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs stay, so that a case can be profiled")
    arguments = parser.parse_args()
    chosen = [pair for pair in zip(cases(1), cases(LARGE), strict=True) if re.search(arguments.pattern, pair[0].name)]
    if not chosen:
        parser.error(f"no case matches {arguments.pattern}; see --list")
    if arguments.list:
        print(*(small.name for small, _ in chosen), sep="\n")
        return
    rows, failed = [], []
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(arguments.keep or temporary).resolve()
        scratch.mkdir(exist_ok=True)
        runner = Runner(Path(arguments.skybeam or build(".", scratch / "skybeam")).resolve(), scratch)
        other = Runner(other_build(arguments.against, scratch), scratch) if arguments.against else None
        prices = Prices(runner)
        for small, large in chosen:
            try:
                rows.append(measure(small, large, runner, prices, other))
            except RunError as error:
                print(f"{large.name} FAILED: {error}", file=sys.stderr)
                failed.append(large.name)
    print(f"A start takes {1e3 * prices.start:.1f} ms, a link's frame {1e9 * prices.frame:.0f} ns,", end=" ")
    print(f"a byte {1e9 * prices.byte:.1f} ns and an operation {1e12 * prices.operation:.1f} ps.")
    header(
        "case", "time over need", "CPU seconds", "over the small input's", "MiB", *["the other's time"] * bool(other)
    )
    for cells in sorted(rows, key=lambda cells: -float(cells[1])):
        row(*cells)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
