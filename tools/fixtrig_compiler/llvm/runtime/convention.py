"""Our calling convention, and the layouts of our function objects, their types and the state.

Offsets are in bytes. `layout.py` describes MicroPython's own objects.

The calling convention
----------------------
A built function has the C signature of a viper function, so the firmware can call it as it is:

    object code(object function, int count, int keywords, object *arguments)

`arguments` has `count` objects that go by position, and then `keywords` pairs of a name and a
value. If those are just its parameters, in order, the function reads them where they are.
Otherwise `calls.bind` copies them into order, with any defaults. An error unwinds as the
firmware's do, so nothing is checked after a call.

The firmware calls through the call slot of the function's type, which checks the stack and then
goes to the function's ENTRY. That is its own code; or, if its frame is too large for that check,
`stack.enter_large_frame`, which probes the stack and then goes to OWN_CODE.

Built code, from any module, knows one of our functions by the MARK in its type. The mark has two
flags, each of which allows a short cut:

- IS_LEAF: the function has a small frame, and calls nothing except through the firmware. So the
  caller goes straight to OWN_CODE, with no check of the stack.
- RETURNS_ON_STACK: the function makes a tuple only to return it. A caller that will only unpack n
  items leaves space for a tuple of n just below `arguments`, and passes -n as `keywords`. If its
  tuple has n items, the function builds it there, and uses no heap.

A function object
-----------------
`start._define` makes one for each `def`, in the memory of a tuple. It starts as a viper function
does, but has the state where that has its context.

     0  its type
     4  STATE         the address of its module's state
     8  OWN_CODE      the address at which to run its code; a chip may not run it where it loaded
    12  ENTRY         what viper's call slot calls, as an address in the code as it was loaded
    16  FRAME_BYTES   a small int, for `stack.enter_large_frame`
    20  STATE_OFFSET  a small int: where the state keeps this function, or 0 if it does not
        LAST_PROBED   once it is made: the address in the stack from which a probe last passed
    24  NAME          its `__name__`
    28  PARAMETERS    for each parameter, its name and its default

A parameter that is only positional has 0 as its name, and one with no default has the state's
DEFINE as that. A method that uses `super()` has one more pair, whose default gives its class.

A function's type
-----------------
Each function has a type of its own, which is viper's with an attr slot and the mark added.

     0  the header of a MicroPython type, with the numbers of its two slots
    20  TYPE_CALL     slot 1: viper's own call
    24  TYPE_ATTR     slot 2: it gives `__name__`
    28  MARK          the type's own address, plus OURS, plus the function's flags

A module's state
----------------
The block of code has nothing writable. The state is the items of a list that the preamble makes,
so the garbage collector sees all that it holds. `start.set_up` fills in the fixed words.

     0  FIRMWARE      the address of mp_fun_table
     4  GLOBALS       the module's dict
     8  NO_MEMBERS    0, which serves as the size of an empty map
    12  FILLER        the last small object that `items.new_tuple` made to speed the allocator
    16  SAFEPOINTS    the address of two words that all built modules share: FUEL and LAST_SERVED
    20  DEFINE        the function that each `def` calls
    24  GET_GLOBAL    a function that looks up a global for whichever bytecode calls it

The rest is in the order that the code asked for it (see `llvm/unit.py`): constants, the functions
that guards compare with, depths of recursion, the cache of long ints, and inline caches. An inline
cache is two words: a name, and the index of the entry where that name was last found in a map.
"""

from fixtrig_compiler.llvm.runtime import layout

# A function object
STATE = layout.CONTEXT
OWN_CODE = 8
ENTRY = layout.CODE
FRAME_BYTES = 16
STATE_OFFSET = LAST_PROBED = 20
NAME = 24
PARAMETERS = 28
PARAMETER_BYTES = 8
PARAMETER_DEFAULT = 4  # within a parameter's pair

# A function's type
CALL_SLOT_NUMBER = 1
ATTR_SLOT_NUMBER = 2
TYPE_CALL = layout.SLOTS + layout.WORD * CALL_SLOT_NUMBER
TYPE_ATTR = layout.SLOTS + layout.WORD * ATTR_SLOT_NUMBER
MARK = 28
TYPE_BYTES = 32

# The mark
IS_LEAF = 1
RETURNS_ON_STACK = 2
FLAG_BITS = 2
ALL_FLAGS = IS_LEAF | RETURNS_ON_STACK
OURS = 8  # change it with the calling convention. No other type points into itself at MARK.

# A module's state
FIRMWARE = 0
GLOBALS = 4
NO_MEMBERS = 8
FILLER = 12
SAFEPOINTS = 16
DEFINE = 20
GET_GLOBAL = 24
FIXED_WORDS = 7

# An inline cache, which starts with its name
CACHED_INDEX = 4

# The words that all built modules share. The first module leaves them on the package.
FUEL = 0
LAST_SERVED = 4
SAFEPOINT_MEMORY = "__import__('fixtrig').__dict__.setdefault('_safepoints', bytearray(8))"
