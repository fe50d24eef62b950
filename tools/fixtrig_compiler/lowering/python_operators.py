"""The IR's name for each operator of Python's syntax tree."""

import ast

from fixtrig_compiler.operators import PythonOperator, UnaryOperator

UNARY_OPERATORS: dict[type[ast.unaryop], UnaryOperator] = {
    ast.UAdd: UnaryOperator.POSITIVE,
    ast.USub: UnaryOperator.NEGATIVE,
    ast.Invert: UnaryOperator.INVERT,
}
PYTHON_OPERATORS: dict[type[ast.operator | ast.cmpop], PythonOperator] = {
    ast.Add: PythonOperator.ADD,
    ast.Sub: PythonOperator.SUBTRACT,
    ast.Mult: PythonOperator.MULTIPLY,
    ast.MatMult: PythonOperator.MATRIX_MULTIPLY,
    ast.Div: PythonOperator.TRUE_DIVIDE,
    ast.FloorDiv: PythonOperator.FLOOR_DIVIDE,
    ast.Mod: PythonOperator.MODULO,
    ast.Pow: PythonOperator.POWER,
    ast.LShift: PythonOperator.LEFT_SHIFT,
    ast.RShift: PythonOperator.RIGHT_SHIFT,
    ast.BitAnd: PythonOperator.AND,
    ast.BitOr: PythonOperator.OR,
    ast.BitXor: PythonOperator.XOR,
    ast.Lt: PythonOperator.LESS,
    ast.LtE: PythonOperator.LESS_EQUAL,
    ast.Gt: PythonOperator.GREATER,
    ast.GtE: PythonOperator.GREATER_EQUAL,
    ast.Eq: PythonOperator.EQUAL,
    ast.NotEq: PythonOperator.NOT_EQUAL,
}
