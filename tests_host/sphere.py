"""Great circles on the Earth, in floats."""

import cmath
from math import asin, atan2, cos, radians, sin, sqrt

RADIUS_METRES = 6_371_000


def course_in_metres(start, end):
    """Between two (latitude, longitude) in degrees: the distance, at an angle of the bearing."""
    here, there, across = radians(start[0]), radians(end[0]), radians(end[1] - start[1])
    haversine = sin((there - here) / 2) ** 2 + cos(here) * cos(there) * sin(across / 2) ** 2
    north = cos(here) * sin(there) - sin(here) * cos(there) * cos(across)
    bearing = atan2(sin(across) * cos(there), north)
    return cmath.rect(2 * RADIUS_METRES * asin(sqrt(haversine)), bearing)
