"""A small dense matrix."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import mul


@fast
class Matrix:
    def __init__(self, rows: int, columns: int, items: "list[int] | None" = None) -> None:
        self.rows = rows
        self.columns = columns
        self.items = [0] * (rows * columns) if items is None else items

    @classmethod
    def from_rows(cls, rows: list[list[int]]) -> "Matrix":
        return cls(len(rows), len(rows[0]), [item for row in rows for item in row])

    @classmethod
    def column(cls, items: list[int]) -> "Matrix":
        return cls(len(items), 1, items)

    @classmethod
    def identity(cls, size: int) -> "Matrix":
        result = cls(size, size)
        for i in range(size):
            result[i, i] = ONE
        return result

    def __getitem__(self, key: tuple[int, int]) -> int:
        row, column = key
        return self.items[row * self.columns + column]

    def __setitem__(self, key: tuple[int, int], value: int) -> None:
        row, column = key
        self.items[row * self.columns + column] = value

    def __add__(self, other: "Matrix") -> "Matrix":
        return Matrix(self.rows, self.columns, [a + b for a, b in zip(self.items, other.items)])

    def __sub__(self, other: "Matrix") -> "Matrix":
        return Matrix(self.rows, self.columns, [a - b for a, b in zip(self.items, other.items)])

    def __mul__(self, scale: int) -> "Matrix":
        return Matrix(self.rows, self.columns, [mul(item, scale) for item in self.items])

    def __matmul__(self, other: "Matrix") -> "Matrix":
        if self.columns != other.rows:
            raise ValueError("the shapes do not match")
        result = Matrix(self.rows, other.columns)
        for i in range(self.rows):
            for j in range(other.columns):
                total = 0
                for k in range(self.columns):
                    total += mul(self[i, k], other[k, j])
                result[i, j] = total
        return result

    @property
    def transposed(self) -> "Matrix":
        result = Matrix(self.columns, self.rows)
        for i in range(self.rows):
            for j in range(self.columns):
                result[j, i] = self[i, j]
        return result
