"""The top of a built file: all that its viper needs, from builtins and fixtrig's public names."""

import re

from fixtrig._compiler.inline import Imports
from fixtrig._compiler.ir import PREFIX

# A name's definition, with $ for the prefix. Each uses only names that are above it.
# A builtin has an alias because a global is found sooner, and because a user may shadow it.
_BUILTINS = "int bool object len range type bytes bytearray memoryview TypeError ValueError"
_DEFINITIONS = {
    name: "from builtins import %s as $%s" % (name, name) for name in _BUILTINS.split()
} | {
    "array": "from array import array as $array",
    "none": "$none = None",
    "byte_types": "$byte_types = ($bytearray, $bytes)",
    "like8": "$like8 = $array('B')",
    "like16": "$like16 = $array('h')",
    "like32": "$like32 = $array('i')",
    "instead": "$instead = lambda built: lambda stub: built",
    "past_the_end": """
class $past_the_end:  # MicroPython has no slice(), but a subscript makes one
    def __getitem__(self, key): return key
$past_the_end = $past_the_end()[0x3FFFFFFF:]""",
    "length": """
@micropython.viper
def $length(buf, like) -> int:
    kind = $type(buf)
    if kind is $array or kind is $memoryview or kind is $bytearray:
        try:  # this writes nothing, but raises unless buf is writable and has items of that size
            buf[$past_the_end] = like
            return int($len(buf))
        except ($TypeError, $ValueError):
            pass
    raise $TypeError("a buffer is read-only, or not of the kind that its annotation says")""",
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
