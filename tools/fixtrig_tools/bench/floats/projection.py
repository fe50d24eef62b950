"""examples/steps/projection.py with floats."""

from array import array
from math import cos, sin

FOCAL_LENGTH = 64.0
NEAR = 256.0


class Wireframe:
    def __init__(self, vertices: "array[int]", edges: bytes) -> None:
        self.vertices = vertices
        self.edges = edges
        self.seen = [0.0] * len(vertices)
        self.lines = array("h", [0] * (2 * len(edges)))

    def project(self, yaw: float, pitch: float, distance: int) -> int:
        vertices, edges, seen, lines = self.vertices, self.edges, self.seen, self.lines

        sin_yaw, cos_yaw = sin(yaw), cos(yaw)
        sin_pitch, cos_pitch = sin(pitch), cos(pitch)
        for i in range(0, len(vertices), 3):
            x, y, z = vertices[i], vertices[i + 1], vertices[i + 2]
            depth = z * cos_yaw - x * sin_yaw
            seen[i] = x * cos_yaw + z * sin_yaw
            seen[i + 1] = y * cos_pitch - depth * sin_pitch
            seen[i + 2] = y * sin_pitch + depth * cos_pitch + distance

        at = 0
        for i in range(0, len(edges), 2):
            near, far = 3 * edges[i], 3 * edges[i + 1]
            if seen[near + 2] > seen[far + 2]:
                near, far = far, near
            x1, y1, z1 = seen[far], seen[far + 1], seen[far + 2]
            if z1 < NEAR:
                continue
            x0, y0, z0 = seen[near], seen[near + 1], seen[near + 2]
            if z0 < NEAR:
                part = (NEAR - z0) / (z1 - z0)
                x0 += (x1 - x0) * part
                y0 += (y1 - y0) * part
                z0 = NEAR
            scale0, scale1 = FOCAL_LENGTH / z0, FOCAL_LENGTH / z1
            lines[at] = 64 + int(x0 * scale0)
            lines[at + 1] = 32 - int(y0 * scale0)
            lines[at + 2] = 64 + int(x1 * scale1)
            lines[at + 3] = 32 - int(y1 * scale1)
            at += 4
        return at // 4
