"""Turns a wireframe in 3D, clips it at a near plane, and projects it onto a 128 x 64 screen."""

from array import array

from fixtrig import cos, sin
from fixtrig.fast import Int16Array, Int32Array, Uint8Array, const, fast
from fixtrig.fixed import mul, muldiv

CENTRE_X = const(64)
CENTRE_Y = const(32)
FOCAL_LENGTH = const(64)  # in pixels
NEAR = const(256)  # in the model's units. From FOCAL_LENGTH up, nothing overflows on the screen.


class Wireframe:
    """`vertices` holds x, y, z for each, within ±16000. `edges` holds pairs of their numbers.

    x is to the right, y up and z away from the eye.
    """

    def __init__(self, vertices: Int16Array, edges: Uint8Array) -> None:
        self.vertices = vertices
        self.edges = edges
        self.seen = array("i", [0] * len(vertices))  # the vertices, measured from the eye
        self.lines = array("h", [0] * (2 * len(edges)))

    @fast
    def project(self, yaw: int, pitch: int, distance: int) -> int:
        """Put x0, y0, x1, y1 in `lines` for each edge in front of the eye, and return how many."""
        vertices: Int16Array = self.vertices
        edges: Uint8Array = self.edges
        seen: Int32Array = self.seen
        lines: Int16Array = self.lines

        sin_yaw, cos_yaw = sin(yaw), cos(yaw)
        sin_pitch, cos_pitch = sin(pitch), cos(pitch)
        for i in range(0, len(vertices), 3):
            x, y, z = vertices[i], vertices[i + 1], vertices[i + 2]
            depth = mul(z, cos_yaw) - mul(x, sin_yaw)
            seen[i] = mul(x, cos_yaw) + mul(z, sin_yaw)
            seen[i + 1] = mul(y, cos_pitch) - mul(depth, sin_pitch)
            seen[i + 2] = mul(y, sin_pitch) + mul(depth, cos_pitch) + distance

        at = 0
        for i in range(0, len(edges), 2):
            near, far = 3 * edges[i], 3 * edges[i + 1]
            if seen[near + 2] > seen[far + 2]:
                near, far = far, near
            x1, y1, z1 = seen[far], seen[far + 1], seen[far + 2]
            if z1 < NEAR:
                continue
            x0, y0, z0 = seen[near], seen[near + 1], seen[near + 2]
            if z0 < NEAR:  # so z0 < z1, and no divisor here or below is 0
                x0 += muldiv(x1 - x0, NEAR - z0, z1 - z0)
                y0 += muldiv(y1 - y0, NEAR - z0, z1 - z0)
                z0 = NEAR
            lines[at] = CENTRE_X + x0 * FOCAL_LENGTH // z0
            lines[at + 1] = CENTRE_Y - y0 * FOCAL_LENGTH // z0
            lines[at + 2] = CENTRE_X + x1 * FOCAL_LENGTH // z1
            lines[at + 3] = CENTRE_Y - y1 * FOCAL_LENGTH // z1
            at += 4
        return at // 4
