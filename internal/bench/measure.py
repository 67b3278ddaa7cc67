"""Measure skybeam beside its last release and its peers, and print the tables of docs/performance.md.

Run it on an idle machine; that page lists what it needs.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from timing import HERE, RunError, Usage, build, header, other_build, row, run

RELEASE = "5ccb6d7"
NS3_RADIO = ["core", "network", "mobility", "antenna", "propagation", "spectrum", "buildings"]
NS3_TCP = ["core", "network", "internet", "point-to-point", "applications", "traffic-control"]
DEFAULT_PHYSICS = [f"{key}=true" for key in ("radio.diffraction", "radio.squint", "radio.near_field", "weather.gases")]
SIONNA_BATCHES = (1, 8)


def benchmark(package: str, name: str, unit: str) -> float:
    """Return the best of three figures of one Go benchmark."""
    pattern = "/".join(f"^{part}$" for part in name.split("/"))
    output = run("go", "test", package, "-run", "^$", "-bench", pattern, "-benchtime", "300ms", "-count", "3").output
    figures = [float(figure) for figure in re.findall(rf"(\S+) {re.escape(unit)}", output)]
    return min(figures) if unit == "ns/op" else max(figures)


def peer_rate(*command: str | Path) -> float:
    """Return the figure that ends a peer's output."""
    return float(run(*command).output.split()[-1].rstrip(")"))


def against(work: str, ours: float, peers: float) -> None:
    """Print two rates and their ratio."""
    row(work, ours, peers, ours / peers)


def fly(skybeam: Path, scenario: str | Path, *settings: str, workers: int = 1) -> Usage:
    """Run a scenario on so many cores."""
    flags = [f"--set={setting}" for setting in settings] + [f"--workers={workers}"] * (workers > 1)
    return run(skybeam, "run", scenario, "--json", "--quiet", *flags, variables={"GOMAXPROCS": str(workers)})


@dataclass
class Tables:
    """Each public method prints one table."""

    skybeam: Path
    scratch: Path
    options: argparse.Namespace

    def _in_turn(self, *rates: Callable[[], float]) -> list[float]:
        """Return the best of each rate, taken in turn so that a slow spell of the machine meets them all."""
        rounds = [[rate() for rate in rates] for _ in range(self.options.rounds)]
        return [max(figures) for figures in zip(*rounds, strict=True)]

    def _peer(self, name: str) -> Path:
        if "SKYBEAM_TESTDATA" not in os.environ:
            sys.exit("set SKYBEAM_TESTDATA to the folder that holds peers/")
        return Path(os.environ["SKYBEAM_TESTDATA"], "peers", name).resolve()

    def _ns3(self, source: Path, libraries: list[str]) -> Path:
        program = self.scratch / source.stem
        run("g++", "-O2", "-std=c++17", source, "-o", program, *(f"-lns3-{part}" for part in libraries))
        return program

    def release(self) -> None:
        released = other_build(self.options.against, self.scratch)

        def speed(skybeam: Path, *scenario: str, workers: int = 1) -> float:
            return 1 / fly(skybeam, *scenario, workers=workers).wall_seconds

        def cpu_speed(skybeam: Path, *scenario: str) -> float:
            return 1 / fly(skybeam, *scenario).cpu_seconds

        header("run", "seconds", "the release's", "times as fast")
        for title, *settings in (
            ("`downtown` under `track`, for 200 s", "duration=200s"),
            ("for 20 s under `cdl-d`", "radio.channel=cdl-d"),
            ("under `3gpp-umi`", "radio.channel=3gpp-umi"),
            ("with a band of 20 GHz", "radio.bandwidth=20GHz"),
        ):
            both = (partial(cpu_speed, skybeam, "downtown", *settings) for skybeam in (self.skybeam, released))
            ours, theirs = self._in_turn(*both)
            row(title, 1 / ours, 1 / theirs, ours / theirs)
        one, two, theirs = self._in_turn(
            partial(speed, self.skybeam, "swarm"),
            partial(speed, self.skybeam, "swarm", workers=2),
            partial(speed, released, "swarm"),
        )
        row("`swarm`: 1,000 drones, 5 s, by the wall clock", 1 / one, 1 / theirs, one / theirs)
        row("the same with `--workers 2`", 1 / two, 1 / theirs, two / theirs)
        print(f"\nOn two cores, `swarm` is {two / one:.2f} times as fast as on one, and {5 * two:.2f} times real time.")

    def links(self) -> None:
        def ours(redraw: str, *settings: str) -> Callable[[], float]:
            """Count each drone's link once a frame, as the peers do, whatever else a run evaluates."""
            changes = ("duration=20s", f"radio.channel.redraw={redraw}", *settings)
            return lambda: 10 * 20_000 / fly(self.skybeam, HERE / "testdata/drones.yaml", *changes).cpu_seconds

        ns3 = self._ns3(self._peer("drones.cc"), NS3_RADIO)
        header("TR 38.901 link evaluations a second; peer", "skybeam", "peer", "ratio")
        redrawn, full, theirs = self._in_turn(
            ours("10ms"), ours("10ms", *DEFAULT_PHYSICS), lambda: peer_rate(ns3, "10", "0.05")
        )
        python = self.options.sionna
        if run(python, "-c", "import importlib.util as u; print(u.find_spec('sionna'))").output.strip() == "None":
            print(f"{python} has no Sionna, so its rows are left out; see --sionna", file=sys.stderr)
        else:
            version = run(python, "-c", "import sionna; print(sionna.__version__)").output.strip()
            script = (python, self._peer("sionna_links.py"), "--mode=compiled")
            sionna = max(peer_rate(*script, f"--batch={batch}") for batch in SIONNA_BATCHES)
            against(f"redrawn every 10 ms; Sionna {version}, compiled", redrawn, sionna)
            against("the same with our default physics", full, sionna)
        against("redrawn every 10 ms; ns-3", redrawn, theirs)
        like, full, theirs = self._in_turn(
            ours("never"),
            ours("never", *DEFAULT_PHYSICS, "policies.link=position"),
            lambda: peer_rate(ns3, "10", "2", "66", "10", "0"),
        )
        against("not redrawn; ns-3", like, theirs)
        against("the same with our default physics and `position`", full, theirs)

    def events(self) -> None:
        header("work; peer", "skybeam", "peer", "ratio")
        hold = self._ns3(self._peer("hold.cc"), NS3_RADIO)
        queues = ("PriorityQueue", "Heap", "Map", "Calendar")
        best = max(self._in_turn(*(partial(peer_rate, hold, "1000", "1000000", queue) for queue in queues)))
        against(
            "events a second, 1,000 pending; ns-3's best scheduler",
            benchmark("./sim", "BenchmarkHold", "events/s"),
            best,
        )
        tcp = self._ns3(HERE / "testdata/tcp.cc", NS3_TCP)
        ours, theirs = self._in_turn(
            lambda: 100 / fly(self.skybeam, HERE / "testdata/tcp.yaml").cpu_seconds,  # with its radio link
            lambda: 2 / run(tcp, "cubic", "1e9", "833", "2", "0", "0", "keep").cpu_seconds,
        )
        against("simulated seconds a second of one TCP flow at 1 Gb/s; ns-3", ours, theirs)

    def networks(self) -> None:
        header("work; peer", "skybeam", "peer", "ratio")
        numpy = json.loads(run(sys.executable, HERE / "numpy_peers.py").output)
        ceo = 1e9 / benchmark("./policies/search", "BenchmarkPrecode/ceo/N=64", "ns/op")
        against("channels a second for `ceo`, 64 elements; batched numpy", ceo, 1e6 / numpy["ceo_us"])
        for shape, gflops in numpy["sgemm"].items():
            ours = benchmark("./internal/vector", f"BenchmarkMul/{shape}/.*", "GFLOP/s")
            against(f"sgemm GFLOP/s, {shape}; {numpy['blas'][0]}", ours, gflops)
        torch = json.loads(run(self.options.torch, self._peer("torch_speed.py")).output)
        inferences = 1e9 / benchmark("./internal/nn", "BenchmarkGRUInference", "ns/op")
        title = f"inferences a second of the drone paper's GRU; PyTorch {torch['torch']}, eager"
        against(title, inferences, 1e6 / torch["gru_infer_us"])
        samples = benchmark("./internal/nn", "BenchmarkGRUTraining/128", "samples/s")
        against("its training at batch 128, samples a second", samples, torch["gru_train_samples_per_s_batch128"])

    def growth(self) -> None:
        header("run", "time over `downtown`'s", "MiB")
        town = "city={buildings: [], generate: {environment: urban, size: 6.3km}}"
        runs = {
            "`downtown`: 8 drones, 20 s": ["downtown"],
            "with 80 drones": ["downtown", "drones.drone.count=80"],
            "for 200 s": ["downtown", "duration=200s"],
            "with `harq` and a TCP flow for each drone": ["downtown", "radio.rate=harq", "drones.drone.traffic=tcp"],
            "in a town of 20,000 buildings": ["downtown", town],
            "`swarm` with 100 drones, 5 s": ["swarm", "drones.drone.count=100"],
            "with 1,000": ["swarm"],
        }
        rounds = [[fly(self.skybeam, *scenario) for scenario in runs.values()] for _ in range(self.options.rounds)]
        best = [min(usages, key=lambda usage: usage.cpu_seconds) for usages in zip(*rounds, strict=True)]
        for title, usage in zip(runs, best, strict=True):
            row(title, usage.cpu_seconds / best[0].cpu_seconds, usage.mebibytes)


def main() -> None:
    """Build the programs, and measure."""
    names = [name for name in vars(Tables) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="append", choices=names, help="print only this table; repeat it")
    parser.add_argument("--against", default=RELEASE, help="the commit, or the program, that counts as the release")
    parser.add_argument("--rounds", type=int, default=3, help="of how many runs the best is taken")
    parser.add_argument("--torch", default=sys.executable, help="a Python with PyTorch, if this one has none")
    parser.add_argument("--sionna", default=sys.executable, help="a Python with Sionna, if this one has none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = Tables(build(".", Path(scratch, "skybeam")), Path(scratch), options)
        try:
            for name in options.table or names:
                getattr(tables, name)()
        except RunError as error:
            sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
