"""A route's codebook as a plane."""

import math
from typing import NamedTuple

from .._panels import Beam, Vector, dot
from .._site import Route
from .._wire import SECOND

NEIGHBOUR_SPACING = 0.56
PROJECT_OPERATIONS = 50
SILENCE = -math.inf


def nearest_whole(x: float) -> int:
    """Round halves away from zero."""
    whole = int(x)
    return whole + int(2 * (x - whole))


def picoseconds(seconds: float) -> int:
    return nearest_whole(seconds * SECOND)


def inner(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


class Spread(NamedTuple):
    """A covariance, or its inverse, on a grid."""

    xx: float = 0.0
    xy: float = 0.0
    yy: float = 0.0

    def plus(self, other: "Spread") -> "Spread":
        return Spread(self.xx + other.xx, self.xy + other.xy, self.yy + other.yy)

    def inverse(self) -> "Spread":
        determinant = self.xx * self.yy - self.xy * self.xy
        return Spread(self.yy / determinant, -self.xy / determinant, self.xx / determinant)

    def times(self, v: complex) -> complex:
        return complex(self.xx * v.real + self.xy * v.imag, self.xy * v.real + self.yy * v.imag)


def outer(v: complex, weight: float) -> Spread:
    return Spread(weight * v.real * v.real, weight * v.real * v.imag, weight * v.imag * v.imag)


class Projection(NamedTuple):
    """How a position appears on a grid, with the gradients of its spot."""

    spot: complex
    distance: float
    along_x: Vector
    along_y: Vector

    def shift(self, by: Vector) -> complex:
        return complex(dot(self.along_x, by), dot(self.along_y, by))


class Grid:
    """Spots are directions, counted in columns and rows, so that whole numbers are beams."""

    def __init__(self, route: Route) -> None:
        self.route, self.index, self.codebook = route, route.index, route.codebooks[0]
        book, (width_u, width_v) = self.codebook, route.array.beamwidths
        x = (width_u / book.step[0],) * 2 + (book.step[0],) if book.columns > 1 else (math.inf, 0, math.inf)
        y = (width_v / book.step[1],) * 2 + (book.step[1],) if book.rows > 1 else (math.inf, 0, math.inf)
        self.width, self.extent, self.step = map(complex, x, y)

    def _spot_of(self, u: float, v: float) -> complex:
        return complex((u - self.codebook.first[0]) / self.step.real, (v - self.codebook.first[1]) / self.step.imag)

    def project(self, position: Vector) -> Projection:
        pose = self.route.pose
        direction, distance = pose.bearing(position)
        distance = max(distance, 1e-3)

        def gradient(axis: Vector, step: float) -> Vector:
            cosine, scale = dot(direction, axis), 1 / (distance * step)
            x, y, z = (scale * (a - cosine * d) for a, d in zip(axis, direction, strict=True))
            return x, y, z

        spot = self._spot_of(dot(direction, pose.across), dot(direction, pose.up))
        return Projection(spot, distance, gradient(pose.across, self.step.real), gradient(pose.up, self.step.imag))

    def astray(self, held_ps: int) -> complex:
        """Return how far a surface's beam must be moved for its feed's motion, once its pattern has been held."""
        held, (u, v) = held_ps / SECOND, self.route.feed_rate
        return complex(held * u / self.step.real, held * v / self.step.imag)

    def beam(self, spot: complex, focus: float, level: int = 0) -> Beam | None:
        index = self.route.codebooks[level].index(nearest_whole(spot.real) >> level, nearest_whole(spot.imag) >> level)
        return None if index is None else Beam(self.index, index, level, focus)

    def spot(self, beam: Beam) -> complex:
        if beam.level == 0:
            return complex(*self.codebook.cell(beam.index))
        return self._spot_of(*self.route.codebooks[beam.level].cosines(beam.index))

    def stride(self, beamwidths: float) -> complex:
        def whole(width: float) -> int:
            return 1 if width == math.inf else max(1, nearest_whole(beamwidths * width))

        return complex(whole(self.width.real), whole(self.width.imag))

    def beamwidths(self, offset: complex) -> float:
        x, y = offset.real / self.width.real, offset.imag / self.width.imag
        return math.sqrt(x * x + y * y)

    def footprint(self, distance: float) -> float:
        return max(distance, 1e-3) * min(self.width.real * self.step.real, self.width.imag * self.step.imag)

    def per_metre(self, distance: float) -> complex:
        distance = max(distance, 1e-3)
        return complex(1 / (distance * self.step.real), 1 / (distance * self.step.imag))

    def full_round(self) -> int:
        return min(2, self.codebook.columns) + min(2, self.codebook.rows) - 1

    def round(self, beamwidths: float) -> Spread:
        def variance(width: float) -> float:
            return 1e-6 if width == math.inf else beamwidths * width * beamwidths * width

        return Spread(xx=variance(self.width.real), yy=variance(self.width.imag))
