"""The measures of the field against plain NumPy, and probes and named keys from Python."""

import json
import pathlib

import numpy as np
import pandas
import pytest

import shoal

RADIUS = 0.8
SCENE = """
parameter.gap = 6
paint = [
    { name = "floor", rect = [0, 50, 100, 2] },
    { material = "empty", rect = ["50 - gap / 2", 50, "gap", 2] },
    { material = "chiller", rect = [0, 0, 4, 2] },
]
spout = { name = "tap", at = [50, 70] }
probe = [
    { name = "below", rect = [0, 0, 100, 50], material = "sand" },
    { name = "cold", rect = [0, 0, 9, 9], measure = "temperature" },
]
"""


@pytest.fixture(params=["run", "tracks"])
def flock(request, command_line):
    """Writes every table of one frame: of a run that wraps, or of tracks in a plane."""
    tables = "--correlation c.csv --group-sizes g.csv --neighbours n.csv --with-groups"
    measures = "--columns correlation_length,neighbour_alignment,spread"
    run = f"run vicsek --ticks 150 --set lab.group_radius={RADIUS} --set flock.count=150"
    if request.param == "run":
        command_line(f"{run} --every 150 --trajectory f.csv --metrics m.csv {tables} {measures}")
    else:
        command_line(f"{run} --fish real.csv")
        flags = f"--group-radius {RADIUS} --trajectory f.csv --out m.csv {tables} {measures}"
        command_line(f"measure real.csv {flags}")
    fish = pandas.read_csv("f.csv").tail(150)
    positions = fish[["x", "y"]].to_numpy()
    offsets = positions[None] - positions[:, None]
    if request.param == "run":
        offsets -= 10 * np.round(offsets / 10)
    distances = np.linalg.norm(offsets, axis=2) + np.diag(np.full(150, np.inf))
    return fish, fish[["vx", "vy"]].to_numpy(), offsets, distances


def test_the_correlation_and_its_length_are_those_of_all_pairs(flock):
    _, velocities, _, distances = flock
    fluctuations = velocities - velocities.mean(axis=0)
    products = fluctuations @ fluctuations.T / (fluctuations**2).sum(axis=1).mean()
    pairs = np.triu_indices(len(velocities), 1)
    bins = distances[pairs] // distances.min(axis=1).mean()
    means = pandas.DataFrame({"r": distances[pairs], "c": products[pairs]}).groupby(bins).mean()
    r, c = np.r_[0, means.r], np.r_[1, means.c]
    first = np.argmax(c <= 0)
    length = np.interp(0, c[[first, first - 1]], r[[first, first - 1]])

    found = pandas.read_csv("c.csv")
    np.testing.assert_allclose(found[["distance", "correlation"]].T, [r, c], atol=5e-3)
    assert pandas.read_csv("m.csv").correlation_length.iloc[-1] == pytest.approx(length, rel=0.01)


def test_groups_and_nearest_neighbours_are_those_of_all_pairs(flock):
    fish, velocities, _, distances = flock
    group = fish.id.to_numpy()
    for _ in group:
        group = np.minimum(group, np.where(distances < RADIUS, group, group.max()).min(axis=1))
    sizes, counts = np.unique(np.unique(group, return_counts=True)[1], return_counts=True)
    headings = velocities / np.linalg.norm(velocities, axis=1, keepdims=True)
    alignment = (headings * headings[distances.argmin(axis=1)]).sum(axis=1).mean()

    assert len(sizes) > 2 and list(fish.group) == list(group)
    np.testing.assert_allclose(fish.nearest, distances.min(axis=1), atol=1e-5)
    np.testing.assert_allclose(pandas.read_csv("g.csv").T, [sizes, counts, counts / counts.sum()])
    assert pandas.read_csv("m.csv").neighbour_alignment.iloc[-1] == pytest.approx(alignment)


def test_the_map_of_neighbours_is_the_histogram_of_turned_offsets(flock):
    _, velocities, offsets, distances = flock
    heading = (velocities @ [1, 1j]) / np.linalg.norm(velocities, axis=1)
    seen = ((offsets @ [1, 1j]) / heading[:, None])[np.isfinite(distances)]
    counts, *_ = np.histogram2d(seen.real, -seen.imag, 25, [[-RADIUS, RADIUS]] * 2)

    found = pandas.read_csv("n.csv")
    assert counts.sum() > 500 and np.abs(found.neighbours - counts.ravel()).sum() <= 2
    np.testing.assert_allclose(found.density * 150 * (2 * RADIUS / 25) ** 2, found.neighbours, 1e-5)


def test_a_large_flock_gives_nearly_the_length_of_all_its_pairs_from_a_sample():
    sim = shoal.Simulation("vicsek", set={"flock.count": 0})
    places = np.random.default_rng(0).uniform(0, 10, (8000, 2))
    wave = np.sin(2 * np.pi * places[:, 0] / 5)
    sim.add_fish(places, np.c_[np.ones(8000), wave])
    # The correlation of a plane wave is Bessel's J0, whose first zero is at 2.405.
    assert sim.correlation_length == pytest.approx(2.405 * 5 / (2 * np.pi), rel=0.03)


@pytest.mark.filterwarnings("ignore::shoal.TracksAccount")
def test_the_averages_of_tracks_are_those_of_the_command_line_and_of_numpy(command_line):
    tracks = np.random.default_rng(1).normal(size=(30, 12, 2)).cumsum(axis=0)
    np.save("t.npy", tracks)
    frames = shoal.measure(tracks, average_from=10, measures=["spread"])
    printed = json.loads(command_line("measure t.npy --average-from 10 --columns spread"))
    spread = np.sqrt(tracks.var(axis=1).sum(axis=1))
    np.testing.assert_allclose([frame["spread"] for frame in frames], spread, rtol=1e-5)
    assert frames.averages["mean"]["spread"] == printed["mean"]["spread"]
    assert printed["mean"]["spread"] == pytest.approx(spread[10:].mean(), rel=1e-5)


def test_probes_and_temperatures_agree_with_the_arrays_and_named_keys_act(command_line):
    pathlib.Path("door.toml").write_text(SCENE)
    sim = shoal.Simulation("door.toml", set={"parameter.gap": 3, "spout.tap.extent": 2})
    sim.run(1000, until="probe.below>=40")
    sand = sim.cells[:50] == sim.materials.index("sand")
    assert sim.probes == sim.measures["probes"] and 40 <= sim.probes["below"] == sand.sum() < 45
    assert sim.measures["reached_at"] == sim.tick
    assert sim.probes["cold"] == sim.temperature[:9, :9][sim.cells[:9, :9] > 0].mean() == -80

    sim.set({"spout.tap.on": False, "paint.floor.material": "empty"})
    poured = sim.measures["cells"]["sand"]
    sim.run(100)
    assert sim.probes["below"] == poured
    with pytest.raises(shoal.SceneError, match="the nearest is `tap`"):
        sim.set({"spout.top.on": True})


def test_a_sweep_takes_lists_a_condition_and_columns_and_keeps_time_courses(command_line):
    pathlib.Path("door.toml").write_text(SCENE)
    rows = shoal.sweep(
        "door.toml",
        vary={"spout.tap.at": [(50, 60), np.array([50, 90])]},
        ticks=300,
        until="probe.below>0",
        columns=["probe.below"],
        every=5,
    )
    higher = shoal.Simulation("door.toml", set={"spout.tap.at": (50, 90)})
    higher.run(300, until="probe.below>0")
    assert rows[0]["reached_at"] < rows[1]["reached_at"] == higher.tick and "fish" not in rows[0]
    assert [row["course"][-1]["tick"] for row in rows] == [row["tick"] for row in rows]
    assert rows[1]["course"][1] == {"tick": 5, "probe.below": 0}
