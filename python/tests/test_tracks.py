import math
import pathlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas
import pytest
from numpy.typing import NDArray

import shoal

CommandLine = Callable[..., str]

pytestmark = pytest.mark.filterwarnings("ignore::shoal.TracksAccount")


def two_fish_with_a_gap() -> NDArray[np.float64]:
    """Both swim to the right at 3 units a frame, and the second is lost in the last frame."""
    positions = np.array([[[3.0 * frame, 0], [3.0 * frame, 4]] for frame in range(4)])
    positions[3, 1] = np.nan
    return positions


def test_tracks_have_the_table_and_the_account_of_the_command_line(
    command_line: CommandLine,
) -> None:
    command_line("run mill --ticks 10 --trajectory tracks.csv")
    printed = command_line("measure tracks.csv --scale 2 --out table.csv", "stderr")
    with pytest.warns(shoal.TracksAccount) as caught:
        frames = shoal.measure("tracks.csv", scale=2)
    written = pandas.read_csv("table.csv", float_precision="round_trip")
    pandas.testing.assert_frame_equal(pandas.DataFrame(frames), written, check_exact=True)
    assert [str(warning.message) for warning in caught] == [frames.account] == [printed.strip()]


def test_an_array_is_measured_with_its_gaps() -> None:
    frames = shoal.measure(two_fish_with_a_gap(), fps=10)
    assert [frame["fish"] for frame in frames] == [2, 2, 2, 1]
    assert [frame["mean_speed"] for frame in frames] == pytest.approx([30] * 4)
    assert frames[0]["nearest_neighbour"] == 4
    assert math.isnan(frames[3]["nearest_neighbour"])
    assert "2 fish in 4 frames" in frames.account


def test_every_form_of_one_array_gives_the_same_measures(tmp_path: pathlib.Path) -> None:
    positions = two_fish_with_a_gap()
    np.save(tmp_path / "tracks.npy", positions)
    np.savez_compressed(tmp_path / "tracks.npz", positions)
    masked = np.ma.array(np.nan_to_num(positions).astype(int), mask=np.isnan(positions))
    forms = [
        np.asfortranarray(positions),
        positions.astype(">f4"),
        positions.tolist(),
        list(positions),
        masked,
        tmp_path / "tracks.npy",
        tmp_path.glob("*.npz"),
    ]
    for form in forms:
        assert shoal.measure(form) == shoal.measure(positions), type(form)


def test_a_point_of_too_low_a_likelihood_is_a_gap(tmp_path: pathlib.Path) -> None:
    table = tmp_path / "tracks.csv"
    table.write_text("frame,id,x,y,likelihood\n0,a,0,0,0.99\n1,a,3,0,0.8\n2,a,6,0,0.99\n")
    for threshold, fish in [(0.7, [1, 1, 1]), (0.9, [1, 0, 1])]:
        assert [frame["fish"] for frame in shoal.measure(table, min_likelihood=threshold)] == fish


@pytest.mark.parametrize(
    ("tracks", "kind", "cause"),
    [
        (np.zeros((4, 2)), ValueError, r"\(frames, fish, 2\), not \(4, 2\)"),
        (np.zeros((4, 2, 3)), ValueError, r"not \(4, 2, 3\)"),
        (np.zeros((4, 2, 2), complex), TypeError, "real numbers"),
        (np.zeros((0, 2, 2)), shoal.SceneError, "empty"),
        ({"head": 0, "tail": 1}, TypeError, "choose one of"),
        (pandas.DataFrame(), TypeError, "to_csv"),
    ],
)
def test_what_is_not_tracks_is_refused_with_its_cause(tracks: Any, kind: type, cause: str) -> None:
    with pytest.raises(kind, match=cause):
        shoal.measure(tracks)
