"""What a user's file means: its names, its promises, and which of its functions can be built.

`module.Module` is the way in. The checks on CPython and the build both go by its results, so they
cannot disagree.
"""
