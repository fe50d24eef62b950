"""Names and kinds: what a user's file means, and what in it is refused.

`module.Module` is the way in. The checks on CPython and the build both go by its results, so they
cannot disagree.
"""
