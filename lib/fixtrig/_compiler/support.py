"""The top of a built file: all that its viper needs, from builtins and fixtrig's public names."""

import re

from fixtrig._compiler.inline import Imports
from fixtrig._compiler.ir import PREFIX

# Naming a global in here would slow it, and so would a class after `except`.
_CHECK = """
@micropython.viper
def $%s(buf, kit):
    type_of, length_of, array, view, bytes_array, past_the_end, no_items = kit
    kind = type_of(buf)
    if kind is array or kind is view or kind is bytes_array:
        try:  # this writes nothing, but raises unless buf is writable and has items of that size
            buf[past_the_end] = no_items
            return %s
        except:
            pass
    import builtins
    raise builtins.TypeError("a buffer is read-only, or not of the kind that its annotation says")
"""
# A name's definition, with $ for the prefix. Each uses only names that are above it.
# A builtin has an alias because a global is found sooner, and because a user may shadow it.
_BUILTINS = "int bool object len range type bytes bytearray memoryview"
_DEFINITIONS = {
    name: "from builtins import %s as $%s" % (name, name) for name in _BUILTINS.split()
} | {
    "array": "from array import array as $array",
    "none": "$none = None",
    "instead": "$instead = lambda built: lambda stub: built",
    "past_the_end": """
class $past_the_end:  # MicroPython has no slice(), but a subscript makes one
    def __getitem__(self, key): return key
$past_the_end = $past_the_end()[0x3FFFFFFF:]""",
    "kit": "$kit = ($type, $len, $array, $memoryview, $bytearray, $past_the_end)",
    "kit8": "$kit8 = $kit + ($array('B'),)",
    "kit16": "$kit16 = $kit + ($array('h'),)",
    "kit32": "$kit32 = $kit + ($array('i'),)",
    "check": _CHECK % ("check", "None"),
    "checked_length": _CHECK % ("checked_length", "length_of(buf)"),
}


def support_for(code: str, imports: Imports) -> str:
    """The definitions of those of our names that some code uses."""
    used, lines = set(re.findall(PREFIX + r"\w+", code)), []
    for name, definition in reversed(_DEFINITIONS.items()):
        if PREFIX + name in used:
            lines.append(definition.replace("$", PREFIX))
            used.update(re.findall(PREFIX + r"\w+", lines[-1]))
    lines += [
        "%s = const(%r)" % (name, data) for data, name in imports.tables.items() if name in used
    ]
    for path, name in imports.functions.items():
        if name in used:
            lines.append("from %s import %s as %s" % (path.rpartition(".")[::2] + (name,)))
    return "\n".join(reversed(lines)) + "\n"
