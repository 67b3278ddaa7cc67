"""Write policies for the skybeam simulator, run it, and learn in it. docs/python.md is the manual.

Subclass `LinkPolicy`, `Predictor`, `Precoder`, `TrajectoryPolicy` or `Scheduler`, and name the script with `program`.
`run`, `compare`, `batch` and `score` start skybeam.
`skybeam.gym` has the Gymnasium environments, `skybeam.sb3` the same for Stable-Baselines3,
and `skybeam.pursuit` handoff rules on the beam keeping of `track`.
"""

from ._agent import Agent
from ._link import Decision, LinkPolicy, Observation, Reading
from ._panels import Array, Beam, Codebook, Pose, Vector
from ._precoder import OFF, FrontEnd, Pattern, Precoder, Sounding
from ._predictor import Predictor
from ._process import InputError, SkybeamError, call, program
from ._results import Run, batch, compare, read_results, read_trace, run, score
from ._scheduler import Cell, Demand, Grants, Member, Round, Scheduler
from ._simulation import Simulation, Truth
from ._site import Box, Building, Drift, Drone, MapAccuracy, Route, Site
from ._trajectory import (
    DroneState,
    Flier,
    FlierState,
    FlightSite,
    Manoeuvre,
    Placement,
    Prospect,
    Situation,
    Steering,
    TrajectoryPolicy,
)
from ._wire import SECOND

__all__ = [
    "OFF",
    "SECOND",
    "Agent",
    "Array",
    "Beam",
    "Box",
    "Building",
    "Cell",
    "Codebook",
    "Decision",
    "Demand",
    "Drift",
    "Drone",
    "DroneState",
    "Flier",
    "FlierState",
    "FlightSite",
    "FrontEnd",
    "Grants",
    "InputError",
    "LinkPolicy",
    "Manoeuvre",
    "MapAccuracy",
    "Member",
    "Observation",
    "Pattern",
    "Placement",
    "Pose",
    "Precoder",
    "Predictor",
    "Prospect",
    "Reading",
    "Round",
    "Route",
    "Run",
    "Scheduler",
    "Simulation",
    "Site",
    "Situation",
    "SkybeamError",
    "Sounding",
    "Steering",
    "TrajectoryPolicy",
    "Truth",
    "Vector",
    "batch",
    "call",
    "compare",
    "program",
    "read_results",
    "read_trace",
    "run",
    "score",
]
