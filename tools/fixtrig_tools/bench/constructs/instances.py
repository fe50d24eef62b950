"""Properties, special methods and new instances, each with a twin that has its body in place.

Each round has another object or index, so that the construct cannot be lifted out of its loop.
"""

from fixtrig.fast import fast


@fast
class Vector:
    def __init__(self, x: int, y: int, z: int) -> None:
        self.x = x
        self.y = y
        self.z = z

    @property
    def height(self) -> int:
        return self.z

    def __add__(self, other: "Vector") -> int:
        """Gives an int, so that making an instance is no part of its time."""
        return self.x + other.x

    def __lt__(self, other: "Vector") -> bool:
        return self.x < other.x


@fast
class Row:
    def __init__(self, cells: list[int]) -> None:
        self.cells = cells

    def __getitem__(self, index: int) -> int:
        return self.cells[index]


@fast
class Grid:
    def __init__(self, cells: list[int], width: int) -> None:
        self.cells = cells
        self.width = width

    def __getitem__(self, key: tuple[int, int]) -> int:
        x, y = key
        return self.cells[y * self.width + x]


@fast
def read_property(vectors: list[Vector]) -> int:
    total = 0
    for vector in vectors:
        total += vector.height
    return total


@fast
def property_in_place(vectors: list[Vector]) -> int:
    total = 0
    for vector in vectors:
        total += vector.z
    return total


@fast
def subscript(row: Row, count: int) -> int:
    total = 0
    for i in range(count):
        total += row[i]
    return total


@fast
def subscript_in_place(row: Row, count: int) -> int:
    total = 0
    for i in range(count):
        total += row.cells[i]
    return total


@fast
def add(vectors: list[Vector], other: Vector) -> int:
    last = 0
    for vector in vectors:
        last = vector + other
    return last


@fast
def add_in_place(vectors: list[Vector], other: Vector) -> int:
    last = 0
    for vector in vectors:
        last = vector.x + other.x
    return last


@fast
def compare(vectors: list[Vector], other: Vector) -> int:
    total = 0
    for vector in vectors:
        if vector < other:
            total += 1
    return total


@fast
def compare_in_place(vectors: list[Vector], other: Vector) -> int:
    total = 0
    for vector in vectors:
        if vector.x < other.x:
            total += 1
    return total


@fast
def subscript_pair(grid: Grid, side: int) -> int:
    total = 0
    for y in range(side):
        for x in range(side):
            total += grid[x, y]
    return total


@fast
def subscript_pair_in_place(grid: Grid, side: int) -> int:
    total = 0
    for y in range(side):
        for x in range(side):
            total += grid.cells[y * grid.width + x]
    return total


@fast
def count_vectors(things: list[object]) -> int:
    total = 0
    for thing in things:
        if isinstance(thing, Vector):
            total += 1
    return total


@fast
def count_others(things: list[object]) -> int:
    total = 0
    for thing in things:
        if not isinstance(thing, Vector):
            total += 1
    return total


@fast
def count_things(things: list[object]) -> int:
    total = 0
    for thing in things:
        if thing is not None:
            total += 1
    return total


@fast
def keep_instances(kept: list[object]) -> int:
    """The list keeps each instance, so that it has to be made."""
    for i in range(len(kept)):
        kept[i] = Vector(i, i, i)
    return len(kept)


@fast
def keep_ints(kept: list[object]) -> int:
    for i in range(len(kept)):
        kept[i] = i
    return len(kept)
