import os
import subprocess
import sys

import numpy as np
import pytest

import skybeam


def test_a_run_and_its_trace(tmp_path):
    settings = {"duration": "300ms", "drones.drone.count": 2, "radio.diffraction": False}
    result = skybeam.run(link="position", seed=7, set=settings, trace=tmp_path / "run.parquet")
    assert (result.summary["seed"], result.summary["link"]) == (7, "position")
    assert list(result.drones.index) == ["drone-0", "drone-1"]
    assert result.drones["throughput_mbps"].mean() == pytest.approx(result.metrics["throughput_mbps"])
    samples = skybeam.read_trace(tmp_path / "run.parquet", "sample")
    delivered = samples.groupby("drone")["delivered_bits"].sum() / 0.3e6
    assert delivered.to_dict() == pytest.approx(result.drones["throughput_mbps"].to_dict())
    assert samples.size < skybeam.read_trace(tmp_path / "run.parquet").size
    with pytest.warns(UserWarning, match="no record 'samples', only .*sample"):
        assert skybeam.read_trace(tmp_path / "run.parquet", "samples").empty


def test_flows_have_a_table():
    traffic = "[{model: video, deadline: 5ms, direction: uplink}, tcp]"
    result = skybeam.run(set={"duration": "300ms", "drones.drone.count": 2, "drones.drone.traffic": traffic})
    assert result.flows.loc[("drone-1", "video"), "direction"] == "uplink"
    assert result.flows["tcp_goodput_mbps"].mean() == pytest.approx(result.metrics["tcp_goodput_mbps"])
    assert skybeam.run(set={"duration": "10ms"}).flows.empty


def test_users_and_backhauls_have_tables_of_their_own():
    result = skybeam.run("rescue", set={"duration": "500ms", "users.rescuer.count": 2})
    assert result.drones.empty
    assert (list(result.users.index), list(result.backhauls.index)) == (["rescuer-0", "rescuer-1"], ["uav"])
    assert result.users["throughput_mbps"].mean() == pytest.approx(result.metrics["throughput_mbps"])
    assert result.users["energy_j"].sum() + result.backhauls["energy_j"].sum() == pytest.approx(
        result.metrics["energy_j"]
    )
    assert skybeam.run(set={"duration": "10ms"}).backhauls.empty


def test_fliers_have_a_table():
    fliers = skybeam.run("escort", set={"duration": "1s", "surfaces.ris.airframe.battery": "1685.2J"}).fliers
    assert list(fliers.index) == ["ris"]
    assert fliers.loc["ris", "battery_fraction"] == pytest.approx(0.9, abs=1e-4)  # a hover takes 168.52 W
    assert skybeam.run(set={"duration": "10ms", "surfaces.ris.mount": "wall"}).fliers.empty


def test_numbers_and_any_text_pass_as_they_are(hover):
    assert skybeam.call("run", hover, "--seed", 7)["seed"] == 7
    drones = [{"name": "scout\N{HELICOPTER}", "mobility": {"model": "fixed", "position": np.array([30, 0, 40])}}]
    assert list(skybeam.run(hover, set={"drones": drones}).drones.index) == ["scout\N{HELICOPTER}"]


def test_a_comparison_is_paired():
    table = skybeam.compare(links=["track", "best"], define={"best": "oracle"}, seeds=5, set={"duration": "200ms"})
    track, best = table.loc["throughput_mbps"].to_dict("records")
    assert (track["link"], best["link"], len(best["values"])) == ("track", "best", 5)
    assert best["difference"] == pytest.approx(best["mean"] - track["mean"])
    assert best["difference_low"] < best["difference"] < best["difference_high"]
    assert table.attrs["seeds"] == [1, 2, 3, 4, 5]
    assert (table.loc["outage_fraction", "seeds_needed"] > 5).all()


def test_a_batch_takes_a_defined_program(hover, examples, tmp_path):
    study = tmp_path / "study.yaml"
    study.write_text("extends: hover.yaml\nseeds: 2\nsweep: {policies.link: [track, mine]}\n")
    mine = skybeam.program(examples / "track.py", inputs=[study])
    results = skybeam.batch(study, out=tmp_path / "out", define={"mine": mine})
    by_link = results.pivot(index="seed", columns="link", values="throughput_mbps")
    assert by_link.shape == (2, 2)
    assert by_link["mine"].equals(by_link["track"])


def test_bad_input_is_an_exception_with_the_message():
    with pytest.raises(skybeam.InputError, match='did you mean "duration"'):
        skybeam.run(set={"duraton": "1s"})
    with pytest.raises(skybeam.InputError, match='did you mean "downtown"'):
        skybeam.Simulation("downtwn").reset(1)


def test_finding_the_program(hover, tmp_path, monkeypatch):
    binary = os.environ["SKYBEAM"]
    monkeypatch.delenv("SKYBEAM")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(skybeam.SkybeamError, match=r"go build.*SKYBEAM"):
        skybeam.run(hover)
    by_argument = skybeam.run(hover, binary=binary)
    (tmp_path / "skybeam").symlink_to(binary)
    assert skybeam.run(hover) == by_argument


def test_a_policy_needs_numpy_alone():
    check = "import skybeam, sys; assert not {'pandas', 'pyarrow', 'gymnasium', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
