"""Our calling convention, and the layouts of our function objects, their type and the state.

Offsets are in bytes. `docs/built-code.md` explains each of these, and `layout.py` describes
MicroPython's own objects.
"""

from fixtrig_compiler.llvm.runtime import layout

# A function object. `start._define` makes one for each `def`, in the memory of a tuple.
STATE = layout.CONTEXT  # the address of its module's state
OWN_CODE = 8  # the address at which to run its code; a chip may not run it where it was loaded
ENTRY = layout.CODE  # what the firmware calls: that code as it was loaded, or the stack probe
FRAME_BYTES = 16  # a small int: the size of a frame that needs a probe, or else 0
LAST_CHECKED = 20  # the address in the stack from which a check for this function last passed
SIGNATURE = 24  # a small int, with the fields below
LINE = 28  # a small int: the line of its `def`
NAME = 32
PARAMETERS = 36  # for each parameter, its name and its default
PARAMETER_BYTES = 8
PARAMETER_DEFAULT = 4  # within a parameter's pair
# Until it is made, two of those words say where it is to be kept for guards, or are 0.
OWN_SLOT = ENTRY  # an offset in its module's state
SHARED_SLOT = LAST_CHECKED  # an offset in the shared state

# A signature. Its low bits are flags, so that it is short in a .mpy.
RETURNS_ON_STACK = 1  # it makes a tuple only to return it
HAS_STAR = 2
HAS_DOUBLE_STAR = 4
NAMED_SHIFT = 3  # of the number of its parameters, less those with stars
KEYWORD_ONLY_SHIFT = 11  # of how many of those cannot go by position
ONLY_READ_SHIFT = 19  # of a bit for each parameter that may be a tuple on the stack
ONLY_READ_COUNT = 8  # those of the first so many
COUNT_MASK = 0xFF

# The type of all the functions of one build, which is viper's with an attr slot added.
CALL_SLOT_NUMBER = 1
ATTR_SLOT_NUMBER = 2
TYPE_CALL = layout.SLOTS + layout.WORD * CALL_SLOT_NUMBER
TYPE_ATTR = layout.SLOTS + layout.WORD * ATTR_SLOT_NUMBER
TYPE_BYTES = 32  # two whole blocks of the heap

# A module's definer: the viper function that each of its `def`s calls. It starts as a function
# object does, and then has what the module seldom needs.
STUB = 8  # the viper function whose code is the module's block, which this keeps alive
START_ADDRESS = 16  # the address at which the chip runs the start of that block
PLACES = 20  # a tuple that says which function each line is in, for errors
AS_MODULE = 24  # a bytecode function of the module, which calls its first argument with its second
DEFINER_BYTES = 28

# The fixed words of a module's state. The first SHARED_WORDS are the same in a whole build.
FIRMWARE = 0  # the address of mp_fun_table
SAFEPOINTS = 4  # the address of FUEL and LAST_SERVED
NO_MEMBERS = 8  # 0, so that the state itself serves as an object with an empty map
SHARED = 12  # the address of the runtime's own state, which in a lone module is that module's
FUNCTION_TYPE = 16
SHARED_WORDS = 5
GLOBALS = 20  # the module's dict
DEFINER = 24  # which also stands for the default of a parameter that has none
FIXED_WORDS = 7

# An inline cache, which starts with its name
CACHED_INDEX = 4
CACHE_BYTES = 8

# The words that all built modules share, from any build. The first leaves them on the package.
FUEL = 0
LAST_SERVED = 4
SAFEPOINT_MEMORY = "__import__('fixtrig').__dict__.setdefault('_safepoints', bytearray(8))"
