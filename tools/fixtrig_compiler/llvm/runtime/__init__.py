"""What built code knows of MicroPython's objects. A module gets just the functions that it uses.

It is written as kernels are, with the `primitives` as well, and is never called on the host. An
object is a word. Each fast path tests all that it assumes, and else calls the firmware's own.
"""
