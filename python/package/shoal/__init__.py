"""Falling sand and schooling fish in one living world.

`Simulation` steps a scene, `sweep` runs one over ranges of settings, and `measure` takes the same
measures from a tracker's files or an array. Every result is that of the command line, bit for bit.
"""

from importlib.metadata import version

from ._native import SceneError
from ._simulation import Simulation
from ._sweep import sweep
from ._tracks import Frames, TracksAccount, measure

__all__ = ["Frames", "SceneError", "Simulation", "TracksAccount", "measure", "sweep"]
__version__ = version("shoal")
