"""`fixtrig ranges`: which integers can take the place of a script's floats.

`hooks.py` has the script tell on_board/floats.py of each value that it stores. `quantities.py`
gathers the records of those by name, and `formats.py` chooses the fraction bits for each.
"""
