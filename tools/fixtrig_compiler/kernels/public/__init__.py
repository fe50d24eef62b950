"""The library's scalar functions, under their own names. `core` holds those of `fixtrig` itself.

A parameter that is an `Angle` takes any integer. Any other must fit 32 bits, signed, and whoever
calls the kernel sees to that; but DOOM's functions take the low 32 bits of any integer.
"""
