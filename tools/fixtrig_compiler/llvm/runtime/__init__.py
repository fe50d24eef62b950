"""The code that built functions call on the board. A build gets just the functions that it uses.

These are low-level functions, in the dialect that `lowering/low_level.py` compiles, with the
`primitives` as well. An object is a word. Each fast path has guards for all that it assumes, and
if one fails it takes a slow path, which ends in the firmware's own function.

`layout` describes MicroPython's objects, and `convention` describes ours.
"""
