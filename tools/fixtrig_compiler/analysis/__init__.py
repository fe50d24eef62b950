"""Names and types: what a user's file means, and what in it is refused.

The checks on CPython and the build both go by this, so they cannot disagree.
"""
