"""examples/steps/leg.py with floats."""

from math import acos, atan2, sqrt

COXA = 300.0
FEMUR = 800.0
TIBIA = 1200.0
SHORTEST = TIBIA - FEMUR
LONGEST = TIBIA + FEMUR
DIFFERENCE_OF_SQUARES = FEMUR * FEMUR - TIBIA * TIBIA
SUM_OF_SQUARES = FEMUR * FEMUR + TIBIA * TIBIA
TWICE_FEMUR = 2 * FEMUR
TWICE_PRODUCT = 2 * FEMUR * TIBIA


def solve(joints: list[float], x: float, y: float, z: float) -> None:
    outwards = sqrt(x * x + y * y) - COXA
    reach = max(SHORTEST, min(sqrt(outwards * outwards + z * z), LONGEST))
    square = reach * reach
    at_hip = acos((DIFFERENCE_OF_SQUARES + square) / (TWICE_FEMUR * reach))
    at_knee = acos((SUM_OF_SQUARES - square) / TWICE_PRODUCT)
    joints[0] = atan2(y, x)
    joints[1] = atan2(z, outwards) + at_hip
    joints[2] = at_knee
