"""Nine programs and an application, written with no thought of the compiler, and then ported.

Each was first written with floats or plain integers; `fixtrig bench` keeps that original in its
floats/ folder, and times both. The port changes the numbers and adds `@fast`, and nothing else.
Never tune one: they stand for what a newcomer's program gains.
"""
