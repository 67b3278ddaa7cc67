"""The cases of paths.py: each feature through each interface, at a size n of 1 or 10."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
from timing import HERE, ROOT


@dataclass(frozen=True)
class Program:
    """The Go program in a package of this repository."""

    package: str


@dataclass(frozen=True)
class Output:
    """A file or folder that a command writes."""

    name: str


@dataclass(frozen=True)
class Input:
    """The output of a command that is not timed. Its path follows the prefix."""

    command: tuple["Word", ...]
    prefix: str = ""


Word = str | Path | Program | Output | Input
Command = tuple[Word, ...]


@dataclass(frozen=True)
class Case:
    """A command, and the work that its job needs beside the bytes of its inputs and outputs."""

    name: str
    command: Command
    frames: float = 0  # of one link
    operations: float = 0


SKYBEAM = Program(".")
PYTHON = sys.executable
EXAMPLES = ROOT / "docs/examples/python"
# A ray needs its two patterns, its phase and a sum.
RAY = 200
TWO_STATIONS = (
    "stations=[{name: bs, position: [0, 0, 6], facing: {elevation: 28deg}},"
    " {name: east, position: [170, 0, 6], facing: {azimuth: 180deg, elevation: 28deg}}]"
)
CHAINED_SURFACES = (
    "surfaces=[{name: a, position: [120, 0, 85], facing: {azimuth: 180deg, elevation: -45deg}},"
    " {name: b, position: [90, 30, 80], facing: {elevation: -60deg}, after: [a]}]"
)
LINK_POLICIES = ("exhaustive", "hierarchical", "nr", "position", "gru", "gru:network=false", "oracle")
BOX = "min: [55, -50, 40], max: [120, 50, 60]"


def made(name: str, count: int, prefix: str = "") -> Input:
    """Return a file from inputs.py."""
    return Input((PYTHON, HERE / "inputs.py", str(count), Output(name)), prefix)


def settings(*assignments: str) -> Command:
    return tuple(f"--set={assignment}" for assignment in assignments)


def flight(name: str, ms: int, *words: Word, scenario: Word = "downtown", links: int = 8, rays: int = 0) -> Case:
    """Return the case of one run in frames of 1 ms."""
    return Case(name, (SKYBEAM, "run", scenario, f"--set=duration={ms}ms", *words), ms * links, ms * links * rays * RAY)


def channels(n: int) -> Iterator[Case]:
    yield flight("channel/geometric", 4000 * n)
    yield flight("channel/saleh-valenzuela", 1000 * n, "--set=radio.channel=saleh-valenzuela", rays=4)
    for model in ("3gpp-rma-av", "3gpp-uma", "3gpp-uma-av", "3gpp-umi", "3gpp-umi-av", *(f"cdl-{m}" for m in "abcde")):
        yield flight(f"channel/{model}", 100 * n, f"--set=radio.channel={model}", rays=300)
    traced = settings("radio.channel={model: ray-traced, reach: 100m}", "surfaces=[]")
    file = made("rays.csv", 10_000, "--set=radio.channel.file=")
    yield flight("channel/ray-traced", 500 * n, *traced, file, rays=inputs.RAYS_AT_A_POINT)
    yield flight("channel/reflections", 500 * n, "--set=radio.reflections={}", rays=4)
    yield flight("channel/20GHz", 1000 * n, "--set=radio.bandwidth=20GHz")


def features(n: int) -> Iterator[Case]:
    """Yield runs of downtown, each with one thing changed."""
    changes = {
        **{f"link/{policy}": [f"policies.link={policy}"] for policy in LINK_POLICIES},
        **{f"rate/{model}": [f"radio.rate={model}"] for model in ("nr", "harq")},
        **{f"flow/{model}": [f"drones.drone.traffic={model}"] for model in ("command", "tcp", "video")},
        "flow/constant": ["drones.drone.traffic={model: constant, rate: 200Mb/s}"],
        "flow/tcp-lossy": ["drones.drone.traffic={model: tcp, congestion: reno, loss: 0.1%}", "radio.rate=harq"],
        "flow/mixed": ["drones.drone.traffic=[{model: video, direction: uplink}, {model: command}, {model: tcp}]"],
        **{
            f"scheduler/{policy}": [
                f"policies.scheduler={policy}",
                "drones.drone.traffic={model: video, deadline: 50ms}",
            ]
            for policy in ("deadline", "max-min", "proportional-fair", "round-robin")
        },
        "front-end/4-chains": ["stations.bs.rf_chains=4"],
        "front-end/water-filling": ["stations.bs.rf_chains=4", "stations.bs.digital=water-filling"],
        "front-end/true-time-delay": ["stations.bs.array.true_time_delay=true", "radio.bandwidth=20GHz"],
        "front-end/beam-training": ["drones.drone.beam_training={}"],
        "front-end/uplink": ["radio.direction=uplink"],
        "node/two-stations": [TWO_STATIONS],
        "node/make-before-break": [TWO_STATIONS, "handoff.scheme=make-before-break"],
        **{f"node/{mode}-surface": [f"surfaces.ris.mode={mode}"] for mode in ("active", "star")},
        "node/chained-surfaces": [CHAINED_SURFACES],
        "node/blockers": [f"blockers=[{{name: b, count: 20, mobility: {{model: random-waypoint, {BOX}}}}}]"],
        "control/lossy-link": ["control.link={kind: in-band, loss: 10%, delay: 2ms}"],
        "control/coherence": ["control.period=coherence"],
        "weather/rain": ["weather={rain: 25mm/h, fog: 0.1g/m3}"],
        "mobility/gauss-markov": [f"drones.drone.mobility={{model: gauss-markov, {BOX}}}"],
        "mobility/path": ["drones.drone.mobility={model: path, points: [[60, -40, 50], [110, 40, 45]], loop: true}"],
    }
    for name, assignments in changes.items():
        yield flight(name, 1000 * n, *settings(*assignments))
    yield flight(
        "rate/table", 1000 * n, "--set=radio.rate.model=table", made("steps.csv", 15, "--set=radio.rate.file=")
    )
    log = made("table.csv", 1000, "--set=drones.drone.mobility.file=")
    alone = settings("drones.drone.count=1", "drones.drone.mobility={model: log, start: [90, 0, 50]}")
    yield flight("mobility/log", 8000 * n, *alone, log, links=1)
    yield flight("mobility/grid-walk", 1000 * n, "--set=frame=1ms", "--link=track", scenario="paper-drones")
    yield flight("link/gru-paper", 1000 * n, "--set=frame=1ms", scenario="paper-drones")
    yield flight("node/relay-and-users", 1000 * n, scenario="rescue", links=7)
    yield flight("node/testbed", 4000 * n, scenario="testbed", links=2)


def sizes(n: int) -> Iterator[Case]:
    """Yield runs that grow in something other than their duration."""
    for policy in ("track", "position", "gru", "nr", "oracle"):
        many = f"--set=drones.drone.count={100 * n}"
        yield flight(f"grow/swarm-{policy}", 200, many, f"--link={policy}", scenario="swarm", links=100 * n)
    drones = f"drones.drone.count={16 * n}"
    for policy in ("max-min", "proportional-fair"):
        shared = settings(drones, "drones.drone.traffic=video", f"policies.scheduler={policy}")
        yield flight(f"grow/drones-{policy}", 500, *shared, links=16 * n)
    yield flight("grow/drones-plan", 500, *settings(drones), "--trajectory=plan", scenario="escort", links=16 * n)
    surface = "{{name: r{0}, position: [{0}, 30, 90], facing: {{elevation: -70deg}}}}"
    surfaces = ", ".join(surface.format(60 + 3 * i) for i in range(2 * n))
    yield flight("grow/surfaces", 2000, f"--set=surfaces=[{surfaces}]", "--link=position")
    blockers = f"blockers=[{{name: b, count: {20 * n}, mobility: {{model: random-waypoint, {BOX}}}}}]"
    yield flight("grow/blockers", 1000, *settings(blockers))
    town = f"city={{buildings: [], generate: {{environment: urban, size: {2000 * n**0.5:.0f}m}}}}"
    yield flight("grow/town", 4000, *settings(town), "--link=position")


def precoders(n: int) -> Iterator[Case]:
    for policy in ("random", "antenna-selection", "matched", "refine", "ceo", "dl-mdc"):
        yield flight(f"precoder/{policy}", 200 * n, f"--precoder={policy}", scenario="hybrid", links=4, rays=4 * 256)
    for estimator in ("least-squares", "sparse"):
        sounding = f"--set=stations.bs.sounding.estimator={estimator}"
        yield flight(f"estimator/{estimator}", 200 * n, sounding, scenario="hybrid", links=4, rays=4 * 256)
    for policy, file, count, operations in (
        ("refine", "channels.npy", 500 * n, 2e5),
        ("matched", "channels.mat", 500 * n, 2e4),
        ("ceo", "channels.npy", 100 * n, 2e7),
        ("dl-mdc", "channels.npy", 500 * n, 1e6),
        ("exhaustive", "channels-of-12.npy", 100 * n, 1e6),
    ):
        command = (SKYBEAM, "precode", "--channels", made(file, count), f"--precoder={policy}")
        yield Case(f"precode/{policy}", command, operations=count * operations)


def trajectories(n: int) -> Iterator[Case]:
    for policy in ("hover", "circle", "follow", "plan", "learned"):
        yield flight(f"trajectory/{policy}", 1000 * n, f"--trajectory={policy}", scenario="escort")
    wind = "--set=weather.wind={speed: 5m/s, turbulence: moderate}"
    yield flight("trajectory/wind", 1000 * n, "--trajectory=circle", wind, scenario="escort")


def interfaces(n: int) -> Iterator[Case]:
    def program(slot: str, script: Path, *arguments: str) -> str:
        return f"--{slot}=exec:command={' '.join([PYTHON, str(script), *arguments])}"

    yield flight("exec/link", 2000 * n, program("link", EXAMPLES / "nearby.py"))
    yield flight("exec/pursuit", 1000 * n, program("link", EXAMPLES / "track.py"))
    yield flight("exec/predictor", 1000 * n, program("link", HERE / "clients.py", "predictor"))
    yield flight("exec/scheduler", 1000 * n, program("scheduler", EXAMPLES / "alpha_fair.py", "2"))
    yield flight("exec/trajectory", 1000 * n, program("trajectory", EXAMPLES / "uphill.py"), scenario="escort")
    cophase = program("precoder", EXAMPLES / "cophase.py")
    yield flight("exec/precoder", 200 * n, cophase, scenario="hybrid", links=4, rays=4 * 256)
    for name, step_ms in (("Handoff", 20), ("Beam", 20), ("Trajectory", 100)):
        steps = 1000 * n // step_ms
        command = (PYTHON, HERE / "clients.py", "environment", name, "4", str(steps))
        yield Case(f"environment/{name}", command, frames=4 * 8 * steps * step_ms)
    duration, frames = f"{4 * n}s", 8 * 4000 * n
    own = settings(f"duration={duration}", "policies={link: square, scheduler: frugal}", "radio.channel=radome")
    yield Case("go/own-models", (Program("./docs/examples/go"), "run", *own), frames)
    for way in ("run", "hosted"):
        yield Case(f"go/{way}", (Program("./docs/examples/library"), way, duration), frames)


def studies(n: int) -> Iterator[Case]:
    second = "--set=duration=1s"
    yield Case("compare/link", (SKYBEAM, "compare", second, f"--seeds={2 * n}"), 7 * 2 * n * 8000)
    brief = ("--set=duration=20ms", "--link=track", "--link=position")
    yield Case("compare/many-seeds", (SKYBEAM, "compare", *brief, f"--seeds={50 * n}"), 2 * 50 * n * 160)
    page = ("--link=track", "--link=nr", "--report", Output("comparison.html"))
    yield Case("compare/report", (SKYBEAM, "compare", second, f"--seeds={2 * n}", *page), 2 * 2 * n * 8000)

    sweep = f"sweep={{surfaces.ris.switch_time: {{from: 1us, to: 1ms, count: {5 * n}}}, policies.link: [track, nr]}}"
    batch = (SKYBEAM, "batch", "downtown", *settings("duration=100ms", "seeds=4", sweep), "--out")
    folder = Input((*batch, Output("batch")))
    yield Case("batch/fly", (*batch, Output("batch")), 40 * n * 800)
    yield Case("batch/traces", (*batch, Output("batch"), "--traces"), 40 * n * 800)
    yield Case("batch/resume", (*batch, folder))
    yield Case("batch/figure", (*batch, folder, "--gather", "--figure", Output("figure.svg")))
    yield Case("report/batch", (SKYBEAM, "report", folder, "--out", Output("batch.html")))

    for detail, ms in (("summary", 4000), ("changes", 4000), ("decisions", 2000), ("frames", 1000)):
        traced = flight(f"trace/{detail}", ms * n, f"--trace-detail={detail}", "--trace", Output("trace.parquet"))
        yield traced
        if detail in ("changes", "frames"):
            trace = Input(traced.command)
            yield Case(f"replay/{detail}", (SKYBEAM, "replay", trace, "--handoffs"))
            yield Case(f"replay/{detail}-csv", (SKYBEAM, "replay", trace, "--csv", Output("records.csv")))
            yield Case(f"replay/{detail}-again", (SKYBEAM, "replay", trace, "--link=position"), traced.frames)
            yield Case(f"report/{detail}", (SKYBEAM, "report", trace, "--out", Output("run.html")))

    # A search needs each of some 30 layouts flown once on each of its seeds.
    effort = settings(f"duration={200 * n}ms")
    search = ("--move=ris", "--seeds=2", "--search-seeds=2", "--out", Output("placed.yaml"))
    yield Case("place/downtown", (SKYBEAM, "place", *effort, *search), 30 * 2 * 1600 * n)
    area = f"--area=0,0,{200 * n**0.5:.0f},{200 * n**0.5:.0f}"
    yield Case("budget/map", (SKYBEAM, "budget", area, "--map", Output("map.svg"), "--map", Output("map.csv")), 2e4)


def learning(n: int) -> Iterator[Case]:
    """Yield the commands that learn. An example needs four frames of flight, and one pass forth and back."""
    command: Command
    model, once = ("--out", Output("model.safetensors")), "--epochs=1"
    gru, small_gru = 6 * 29_000, 6 * 7 * 10_000  # operations to train on one example
    scene = ("--scenario=downtown", *settings(f"duration={3 * n}s", "drones.drone.count=3"))
    yield Case("train/link", (SKYBEAM, "train", "link", *scene, once, *model), 4 * 200_000, 200_000 * gru)
    yield Case("dataset/link", (SKYBEAM, "dataset", *scene, "--worlds=4", "--out", Output("x.npz")), 4 * 1800 * n)
    yield Case("dataset/cities", (SKYBEAM, "dataset", f"--worlds={2 + 2 * n}", "--out", Output("x.npz")), 4e4 * (1 + n))
    yield Case("score/link", (SKYBEAM, "score", "--model=gru", *scene, "--set=seeds=2"), 2 * 2 * 9000 * n)

    count = 2000 * n
    history = ("--scenario=paper-drones", f"--set=learning.samples={count}")
    for policy in ("gru", "gru-paper"):
        command = (SKYBEAM, "train", "link", *history, f"--policy={policy}", once, *model)
        yield Case(f"train/history-{policy}", command, count, count * small_gru)
    yield Case("dataset/history", (SKYBEAM, "dataset", *history, "--out", Output("x.npz")), count)
    yield Case("score/history", (SKYBEAM, "score", "--model=gru-paper", *history), count, count * small_gru / 3)
    data = ("--data", made("beams.csv", count))
    measured = Case("train/measured", (SKYBEAM, "train", "link", *data, once, *model), 0, count * small_gru)
    yield measured
    yield Case(
        "score/measured", (SKYBEAM, "score", "--model", Input(measured.command), *data), 0, count * small_gru / 12
    )

    count, matrices = 200 * n, ("--data", made("channels.npy", 200 * n))
    for policy in ("dl-mdc", "dl-mdc-paper"):
        command = (SKYBEAM, "train", "precoder", *matrices, f"--policy={policy}", once, *model)
        yield Case(f"train/{policy}", command, operations=count * 1e7)
    yield Case("score/dl-mdc", (SKYBEAM, "score", "--model=dl-mdc", *matrices), operations=count * 2e7)
    hybrid, soundings = ("--scenario=hybrid", f"--set=duration={500 * n}ms"), 1600
    sounding = soundings * 4 * 4 * 256 * RAY
    yield Case("train/precoder", (SKYBEAM, "train", "precoder", *hybrid, once, *model), 0, sounding + soundings * 1e7)
    yield Case("dataset/precoder", (SKYBEAM, "dataset", "precoder", *hybrid, "--out", Output("H.npy")), 0, sounding)
    pilots = (SKYBEAM, "train", "estimator", *hybrid, "--set=stations.bs.sounding.share=25%", once, *model)
    yield Case("train/estimator", pilots, 0, sounding + soundings * 1e7)
    paths = (SKYBEAM, "dataset", "channels", "hybrid", f"--set=duration={2 * n}s", "--step=10ms", "--out")
    yield Case("dataset/channels", (*paths, Output("paths.parquet")), 200 * n * 8)


def readers(n: int) -> Iterator[Case]:
    for names, count in (
        (inputs.FLIGHTS, 8000),
        (inputs.MISSIONS, 3000),
        (inputs.CITIES, 1500),
        (inputs.SCENARIOS, 300),
    ):
        for name in names:
            yield Case(f"read/{name}", (SKYBEAM, "inspect", made(name, count * n)))
    for name in inputs.RAYS:
        traced = settings("radio.channel={model: ray-traced, reach: 100m}", "surfaces=[]")
        yield flight(f"read/{name}", 1, *traced, made(name, 10_000 * n, "--set=radio.channel.file="))
    # A draft needs some thousand sites tried against a hundred points of the flight.
    draft = (SKYBEAM, "init", Output("mine.yaml"))
    yield Case("init/flight", (*draft, "--flight", made("table.csv", 8000 * n)), 1e5)
    yield Case("init/city", (*draft, "--city", made("city.geojson", 1500 * n)), 1e5)


def real_cities(n: int) -> Iterator[Case]:
    """Yield cases in real cities, which lie n times side by side, if SKYBEAM_TESTDATA has them."""
    if "SKYBEAM_TESTDATA" not in os.environ:
        return
    for name in ("kawasaki", "helsinki-centre"):
        source = Path(os.environ["SKYBEAM_TESTDATA"], "samples/cities", f"{name}.geojson").resolve()
        city = Input((PYTHON, HERE / "inputs.py", str(n), Output(source.name), source))
        draft = Case(f"{name}/init", (SKYBEAM, "init", Output("mine.yaml"), "--city", city), 1e5)
        scenario = Input(draft.command)
        yield Case(f"{name}/read", (SKYBEAM, "inspect", city))
        yield draft
        for policy in ("track", "position", "gru"):
            yield flight(f"{name}/{policy}", 2000 * n, f"--link={policy}", scenario=scenario, links=4)
        reflections = "--set=radio.reflections={}"
        yield flight(f"{name}/reflections", 200 * n, reflections, scenario=scenario, links=4, rays=8)
        yield flight(f"{name}/report", 2000 * n, "--report", Output("run.html"), scenario=scenario, links=4)
        yield Case(f"{name}/map", (SKYBEAM, "budget", scenario, "--map", Output("map.svg")), 2e4)
        search = ("--set=duration=1s", "--move=ris", "--seeds=2", "--search-seeds=2", "--out", Output("placed.yaml"))
        yield Case(f"{name}/place", (SKYBEAM, "place", scenario, *search), 30 * 2 * 4000)


def cases(n: int) -> Iterator[Case]:
    """Yield every case, in the same order for any n."""
    for group in (
        channels,
        features,
        sizes,
        precoders,
        trajectories,
        interfaces,
        studies,
        learning,
        readers,
        real_cities,
    ):
        yield from group(n)
