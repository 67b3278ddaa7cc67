"""Measure skybeam beside its peers on one core, and print the tables of docs/performance.md.

Run it from the repository's root, on an idle machine; that page lists what it needs.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
NS3_LIBRARIES = ["core", "network", "mobility", "antenna", "propagation", "spectrum", "buildings"]
# Without the OPENBLAS variables, OpenBLAS picks its own best kernels.
ONE_CORE = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")} | {"GOMAXPROCS": "1"}


@dataclass
class Usage:
    """What one run of a program printed and took."""

    output: str
    cpu_seconds: float
    wall_seconds: float
    mebibytes: float


def run(*command: str | Path) -> Usage:
    """Run a command on one core, and stop if it fails."""
    start = time.perf_counter()
    with subprocess.Popen(command, env=ONE_CORE, stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, used = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return Usage(output, used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / 1024)


def benchmark(package: str, name: str, unit: str) -> float:
    """Return the best of three figures of one Go benchmark."""
    pattern = "/".join(f"^{part}$" for part in name.split("/"))
    output = run("go", "test", package, "-run", "^$", "-bench", pattern, "-count", "3").output
    figures = [float(figure) for figure in re.findall(rf"(\S+) {re.escape(unit)}", output)]
    return min(figures) if unit == "ns/op" else max(figures)


def peer_rate(*command: str | Path) -> float:
    """Return the figure that ends a peer's output."""
    return float(run(*command).output.split()[-1])


def in_turn(*rates: Callable[[], float]) -> list[float]:
    """Return the best of five of each rate, taken in turn so that a slow spell of the machine meets them all."""
    rounds = [[rate() for rate in rates] for _ in range(5)]
    return [max(figures) for figures in zip(*rounds, strict=True)]


def row(*cells: str | float) -> None:
    """Print a table's row, with numbers to three digits."""
    print(
        "|",
        " | ".join(cell if isinstance(cell, str) else f"{float(f'{cell:.3g}'):,.10g}" for cell in cells),
        "|",
        flush=True,
    )


def against(work: str, ours: float, peers: float) -> None:
    """Print two rates and their ratio."""
    row(work, ours, peers, ours / peers)


def fly(skybeam: Path, scenario: str | Path, *settings: str) -> Usage:
    """Return the quickest of three runs of a scenario."""
    flags = [f"--set={setting}" for setting in settings]
    return min(
        (run(skybeam, "run", scenario, "--json", "--quiet", *flags) for _ in range(3)),
        key=lambda usage: usage.cpu_seconds,
    )


def against_ns3(skybeam: Path, peers: Path, scratch: Path) -> None:
    """Print the rows whose peer is ns-3."""
    for name in ("hold", "drones"):
        run(
            "g++",
            "-O2",
            "-std=c++17",
            peers / f"{name}.cc",
            "-o",
            scratch / name,
            *(f"-lns3-{part}" for part in NS3_LIBRARIES),
        )
    best = max(
        peer_rate(scratch / "hold", "1000", "3000000", queue)
        for queue in ("PriorityQueue", "Heap", "Map", "Calendar")
        for _ in range(3)
    )
    against(
        "hold model, 1,000 pending: events/s; ns-3's best scheduler",
        benchmark("./sim", "BenchmarkHold", "events/s"),
        best,
    )

    def evaluations(redraw: str) -> float:
        settings = ("--set=duration=10s", f"--set=radio.channel.redraw={redraw}")
        usage = run(skybeam, "run", HERE / "testdata/drones.yaml", "--json", *settings)
        return float(json.loads(usage.output)["link_evaluations"]) / usage.cpu_seconds

    def drone_frames() -> float:
        return 8 * 100_000 / run(skybeam, "run", "downtown", "--set=duration=100s").cpu_seconds

    def theirs(*arguments: str) -> float:
        return peer_rate(scratch / "drones", *arguments)

    against("38.901 link evaluations/s, redrawn every 10 ms; ns-3", *in_turn(lambda: evaluations("10ms"), theirs))
    kept, frames, peer = in_turn(lambda: evaluations("never"), drone_frames, lambda: theirs("10", "2", "66", "10", "0"))
    against("the same, not redrawn; ns-3", kept, peer)
    against("`downtown` under `track`: drone-frames/s; that last rate", frames, peer)


def tcp_against_ns3(skybeam: Path, scratch: Path) -> None:
    """Print the row of one TCP flow. Our time is the whole run's, with its radio link."""
    parts = ["core", "network", "internet", "point-to-point", "applications", "traffic-control"]
    run("g++", "-O2", "-std=c++17", HERE / "testdata/tcp.cc", "-o", scratch / "tcp", *(f"-lns3-{p}" for p in parts))
    ours = 100 / fly(skybeam, HERE / "testdata/tcp.yaml").cpu_seconds
    theirs = 5 / run(scratch / "tcp", "cubic", "1e9", "833", "5", "0", "0", "keep").cpu_seconds
    against("one TCP flow at 1 Gb/s: simulated seconds/s; ns-3", ours, theirs)


def against_python(peers: Path, torch_python: str) -> None:
    """Print the rows whose peers are numpy, OpenBLAS and PyTorch."""
    numpy = json.loads(run(sys.executable, HERE / "numpy_peers.py").output)
    ceo, refine = (
        1e9 / benchmark("./policies/search", f"BenchmarkPrecode/{name}/N=64", "ns/op") for name in ("ceo", "refine")
    )
    against("`ceo`, N = 64: channels/s; batched numpy", ceo, 1e6 / numpy["ceo_us"])
    against("`refine`, N = 64: channels/s; our `ceo`", refine, ceo)
    for shape, gflops in numpy["sgemm"].items():
        against(
            f"sgemm {shape}: GFLOP/s; {numpy['blas'][0]}",
            benchmark("./internal/vector", f"BenchmarkMul/{shape}/.*", "GFLOP/s"),
            gflops,
        )
    torch = json.loads(run(torch_python, peers / "torch_speed.py").output)
    inferences = 1e9 / benchmark("./internal/nn", "BenchmarkGRUInference", "ns/op")
    against(f"the drone paper's GRU: inferences/s; PyTorch {torch['torch']}", inferences, 1e6 / torch["gru_infer_us"])
    samples = benchmark("./internal/nn", "BenchmarkGRUTraining/128", "samples/s")
    against("its training at batch 128: samples/s; PyTorch", samples, torch["gru_train_samples_per_s_batch128"])


def scaling(skybeam: Path) -> None:
    """Print how time and memory grow."""
    print("\n| run | CPU seconds | MiB |\n|---|---|---|")
    town = "city={buildings: [], generate: {environment: urban, size: %s}}"
    for title, scenario, *settings in (
        ("`downtown`, 8 drones, 20 s", "downtown"),
        ("80 drones", "downtown", "drones.drone.count=80"),
        ("200 s", "downtown", "duration=200s"),
        ("with `harq` and TCP", "downtown", "radio.rate=harq", "drones.drone.traffic=tcp"),
        ("in a town of 2,000 buildings", "downtown", town % "2km"),
        ("of 20,000", "downtown", town % "6.3km"),
        ("`swarm`, 1,000 drones, 5 s", "swarm"),
        ("100 drones", "swarm", "drones.drone.count=100"),
    ):
        usage = fly(skybeam, scenario, *settings)
        row(title, usage.cpu_seconds, usage.mebibytes)
    print("\n| start-up | ms |\n|---|---|")
    for arguments in (["--help"], ["run", "--set", "drones.drone.count=1", "--set", "duration=1s"]):
        row(f"`skybeam {' '.join(arguments)}`", 1e3 * min(run(skybeam, *arguments).wall_seconds for _ in range(10)))


def main() -> None:
    """Build the program and the peers, and measure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch", default=sys.executable, help="a Python with PyTorch, if this one has none")
    torch_python = parser.parse_args().torch
    if "SKYBEAM_TESTDATA" not in os.environ:
        sys.exit("set SKYBEAM_TESTDATA to the folder that holds peers/")
    peers = Path(os.environ["SKYBEAM_TESTDATA"], "peers")
    with tempfile.TemporaryDirectory() as scratch:
        skybeam = Path(scratch, "skybeam")
        run("go", "build", "-o", skybeam, ".")
        print("| work; peer | skybeam | peer | ratio |\n|---|---|---|---|")
        against_ns3(skybeam, peers, Path(scratch))
        tcp_against_ns3(skybeam, Path(scratch))
        against_python(peers, torch_python)
        scaling(skybeam)


if __name__ == "__main__":
    main()
