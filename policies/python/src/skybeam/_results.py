"""Runs, comparisons, batches and traces as data frames. pandas is imported only when one is made."""

from __future__ import annotations

import importlib.util
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._process import Path, Setting, call, scenario_flags

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Run:
    """The result of one run."""

    metrics: dict[str, float | None]
    """None where a figure doesn't apply."""
    fingerprint: str
    summary: dict[str, Any] = field(repr=False)
    """All that `skybeam run --json` prints."""

    @property
    def drones(self) -> pd.DataFrame:
        """A row for each drone, and a column for each metric."""
        return self._terminals("drone")

    @property
    def users(self) -> pd.DataFrame:
        """The same for the users on the ground."""
        return self._terminals("user")

    @property
    def backhauls(self) -> pd.DataFrame:
        """The same for each relay's link to its donor. These are no part of the means in `metrics`."""
        return self._terminals("backhaul")

    @property
    def fliers(self) -> pd.DataFrame:
        """A row for each station or surface that flies, and each controlled drone: its flight and its battery."""
        rows = self.summary["fliers"]
        return self._table("flier", list(rows[0]["metrics"]) if rows else [])

    @property
    def flows(self) -> pd.DataFrame:
        """A row for each flow of each drone and user, with its model, direction and metrics."""
        _need("pandas")
        import pandas as pd

        terminals = self.summary["drones"] + self.summary["users"]
        flows = [(terminal["name"], flow) for terminal in terminals for flow in terminal.get("flows", [])]
        names = pd.MultiIndex.from_tuples([(name, flow["name"]) for name, flow in flows], names=["drone", "flow"])
        table = pd.DataFrame([flow["metrics"] for _, flow in flows], index=names, dtype=float)
        for place, key in enumerate(("model", "direction")):
            table.insert(place, key, [flow[key] for _, flow in flows])
        return table

    def _terminals(self, kind: str) -> pd.DataFrame:
        return self._table(kind, list(self.metrics))

    def _table(self, kind: str, columns: list[str]) -> pd.DataFrame:
        _need("pandas")
        import pandas as pd

        rows = self.summary[f"{kind}s"]
        names = pd.Index([row["name"] for row in rows], name=kind)
        return pd.DataFrame([row["metrics"] for row in rows], index=names, columns=columns, dtype=float)


def run(
    scenario: Path = "downtown",
    *,
    link: str | None = None,
    precoder: str | None = None,
    trajectory: str | None = None,
    scheduler: str | None = None,
    seed: int | None = None,
    trace: Path | None = None,
    set: Mapping[str, Setting] | None = None,
    define: Mapping[str, str] | None = None,
    binary: Path | None = None,
) -> Run:
    """Fly a scenario once. The arguments are the flags of `skybeam run`."""
    flags = _flags(link=link, precoder=precoder, trajectory=trajectory, scheduler=scheduler)
    flags += _flags(seed=seed, trace=trace) + scenario_flags(set, define)
    summary = call("run", *flags, "--", scenario, binary=binary)
    return Run(summary["metrics"], summary["fingerprint"], summary)


def compare(
    scenario: Path = "downtown",
    *,
    links: Sequence[str] = (),
    precoders: Sequence[str] = (),
    trajectories: Sequence[str] = (),
    schedulers: Sequence[str] = (),
    seeds: int | None = None,
    workers: int | None = None,
    set: Mapping[str, Setting] | None = None,
    define: Mapping[str, str] | None = None,
    binary: Path | None = None,
) -> pd.DataFrame:
    """Fly several policies through the same worlds. The first is the baseline.

    There is a row for each metric and arm, indexed by metric. `low` and `high` bound the mean with 95% confidence,
    `difference` is from the baseline, and `values` has each seed's figure. With too few seeds for an interval its
    bounds are NaN, and `seeds_needed` says how many it takes.
    """
    _need("pandas")
    import pandas as pd

    flags = _flags(link=links, precoder=precoders, trajectory=trajectories, scheduler=schedulers)
    flags += _flags(seeds=seeds, workers=workers) + scenario_flags(set, define)
    result = call("compare", *flags, "--", scenario, binary=binary)
    arms = result.pop("arms")
    frame = pd.DataFrame([_row(arm, metric) for metric in arms[0]["metrics"] for arm in arms]).set_index("metric")
    frame.attrs.update(result)
    return frame


def _row(arm: Mapping[str, Any], metric: str) -> dict[str, Any]:
    estimate = arm["metrics"][metric]
    difference = estimate.get("difference", {})
    figures = {
        **{key: estimate[key] for key in ("mean", "low", "high")},
        "difference": difference.get("mean"),
        "difference_low": difference.get("low"),
        "difference_high": difference.get("high"),
        "p_holm": difference.get("p_holm"),
        "seeds_needed": estimate.get("seeds_needed"),
        "difference_seeds_needed": difference.get("seeds_needed"),
    }
    return {
        "metric": metric,
        **{slot: arm[slot] for slot in ("link", "precoder", "trajectory", "scheduler")},
        **{key: _number(figure) for key, figure in figures.items()},
        "values": [_number(figure) for figure in estimate["values"]],
    }


def _number(figure: float | None) -> float:
    return float("nan" if figure is None else figure)


def batch(
    *studies: Path,
    out: Path,
    workers: int | None = None,
    set: Mapping[str, Setting] | None = None,
    define: Mapping[str, str] | None = None,
    binary: Path | None = None,
) -> pd.DataFrame:
    """Do the runs of some studies that the folder `out` lacks, and return its results."""
    _need("pandas", "pyarrow")
    call("batch", *_flags(out=out, workers=workers), *scenario_flags(set, define), "--", *studies, binary=binary)
    return read_results(out)


def score(
    scenario: Path = "downtown",
    *,
    model: Path,
    workers: int | None = None,
    set: Mapping[str, Setting] | None = None,
    define: Mapping[str, str] | None = None,
    binary: Path | None = None,
) -> dict[str, Any]:
    """Test a model's file, a built-in model or the `program` of a `Predictor`. docs/learning.md lists the fields."""
    flags = _flags(model=model, workers=workers) + scenario_flags(set, define)
    result: dict[str, Any] = call("score", *flags, "--", scenario, binary=binary)
    return result


def read_results(folder: Path) -> pd.DataFrame:
    """Return the results of a batch: a row for each run."""
    _need("pandas", "pyarrow")
    import pandas as pd

    return pd.read_parquet(os.path.join(folder, "results.parquet"))


def read_trace(path: Path, record: str | None = None) -> pd.DataFrame:
    """Return a trace's rows: all, or those of one kind of record, such as "sample", with the columns that it fills."""
    _need("pandas", "pyarrow")
    import pandas as pd

    if record is None:
        return pd.read_parquet(os.fspath(path))
    frame = pd.read_parquet(os.fspath(path), filters=[("record", "==", record)])
    if frame.empty:
        kinds = ", ".join(sorted(pd.read_parquet(os.fspath(path), columns=["record"])["record"].unique()))
        warnings.warn(f"{path} has no record {record!r}, only {kinds}", stacklevel=2)
        return frame
    return frame.dropna(axis="columns", how="all")


def _flags(**given: Path | int | Sequence[str] | None) -> list[str]:
    flags = []
    for name, value in given.items():
        several = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
        flags += [f"--{name}={one}" for one in several if one is not None]
    return flags


def _need(*modules: str) -> None:
    """Say what is missing before a long run, not after it."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise ModuleNotFoundError(
                f"data frames need {module}; pip install './policies/python[frames]'", name=module
            )
