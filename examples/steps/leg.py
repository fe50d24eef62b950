"""Inverse kinematics of a robot's leg, with three joints. Lengths are in tenths of a mm."""

from fixtrig import acos, atan2, hypot
from fixtrig.fast import const, fast
from fixtrig.fixed import div

COXA = const(300)
FEMUR = const(800)
TIBIA = const(1200)


@fast
def solve(joints: list[int], x: int, y: int, z: int) -> None:
    """Set the hip's swing, its lift and the knee's inner angle, to put the foot at x, y, z.

    z is up. A foot that is out of reach goes as near as it can.
    """
    outwards = hypot(x, y) - COXA
    reach = max(TIBIA - FEMUR, min(hypot(outwards, z), TIBIA + FEMUR))
    square = reach * reach
    # The law of cosines, in the triangle of femur, tibia and reach.
    at_hip = acos(div(FEMUR * FEMUR - TIBIA * TIBIA + square, 2 * FEMUR * reach))
    at_knee = acos(div(FEMUR * FEMUR + TIBIA * TIBIA - square, 2 * FEMUR * TIBIA))
    joints[0] = atan2(y, x)
    joints[1] = atan2(z, outwards) + at_hip
    joints[2] = at_knee
