"""Lowering to the IR: users' functions from their analysis, and kernels from their source.

A user's function is lowered by one object, whose classes build on each other in this order:
`frame`, `integers`, `expressions`, `calls`, `assignments`, `loops` and `statements`.
"""
