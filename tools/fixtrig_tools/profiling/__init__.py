"""`fixtrig profile`: where a script's time goes.

On the emulator its stack is sampled (`sampled.py`). On a real board each function reads the clock
(`timed.py`). Either gives a `Profile`, for `report.py` to show.
"""
