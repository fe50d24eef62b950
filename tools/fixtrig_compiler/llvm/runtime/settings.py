"""The numbers that the runtime asks for with `primitives.setting`, which `Unit.setting` gives."""

from enum import Enum, auto


class Setting(Enum):
    """A constant that depends on the chip or on the build. One that is a flag is 0 or 1."""

    # What the chip has an instruction for.
    DIVIDES = auto()
    MULTIPLIES_WIDE = auto()  # two words into 64 bits

    # Whether the build gets an optional part of the runtime, as `llvm/features.py` decides.
    READS_SHARED_ATTRIBUTES = auto()  # those of a class or a module
    CALLS_SHARED_FUNCTIONS = auto()  # as in `module.function()` or `Class.function()`
    MAY_MEET_ACCESSORS = auto()  # it may assign to an instance whose class has a property
    HANDLES_EXCEPTIONS = auto()
    SHARES_VARIABLES = auto()
    # What it has built, and so may call directly.
    HAS_INIT = auto()
    HAS_PROPERTIES = auto()
    HAS_OPERATORS = auto()
    HAS_SUBSCRIPTS = auto()
    HAS_CALLABLES = auto()
    HAS_GENERATORS = auto()
    # What its formulas do.
    FORMULAS_SHIFT = auto()
    FORMULAS_MULTIPLY = auto()
    FORMULAS_DIVIDE = auto()
    FORMULAS_RAISE_TO_POWERS = auto()

    # Offsets in the shared state.
    LONG_INT_CACHE = auto()  # `boxes` explains it
    DIVIDER = auto()  # `arithmetic` explains it
    FILLER = auto()  # the last small object that `items.new_tuple` made to speed the allocator
    OPERATOR_CACHES = auto()  # an inline cache for each operator's method, by its number
    STUB = auto()  # the viper function whose code is the runtime's block

    FORMULAS = auto()  # the address of all the build's formulas
    START_ADDRESS = auto()  # the address at which the chip runs the block's first function
    FUN_TABLE_INDEX = auto()  # which of the .mpy's constants is the firmware's mp_fun_table
    STATE_WORDS = auto()  # the length of the shared state
