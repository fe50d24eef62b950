"""For on_board/wide_arguments.py: for each scalar function, whether each argument wraps."""

from fixtrig_tools.bench.calls import SCALARS

# As the manual has it, and not as the kernels say, which are what is tested.
_ANGLES = {"sin": [0], "cos": [0], "tan": [0], "wrap": [0], "angle_diff": [0, 1]}
_ANGLES |= {"polar_x": [1], "polar_y": [1]}
_DOOM_TABLES = ["doom.finesine", "doom.finecosine", "doom.finetangent", "doom.tantoangle"]


def _wraps(name, at):
    return at in _ANGLES.get(name, []) or (name.startswith("doom.") and name not in _DOOM_TABLES)


WRAPPING = {
    case.name: [_wraps(case.name, at) for at in range(len(case.kinds))]
    for case in SCALARS
    if not case.name.startswith("text.")
}
