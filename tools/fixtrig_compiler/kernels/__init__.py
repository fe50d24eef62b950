"""fixtrig's arithmetic, each piece written once, with its method and its bit widths.

`public` holds the library's scalar functions, whole, and the other modules what those share. The
compiler reads them from here, and `make generate` writes lib/ from them. They are source to be
read, and are never called.

A kernel is a low-level function, in the dialect that `lowering/low_level.py` defines. It must also
be viper, so it computes in 32-bit words, and keeps to this part of the dialect:

- the casts int, uint and ptr8, and reading an item of a ptr8
- module-level constants: ints, and tables as bytes
- assignments, if, while, break and return, with tuples for swaps and for several results
- calls of other kernels
- raising ValueError or ZeroDivisionError, with a literal message

A call between viper functions costs 600 cycles, so lib/ gets a copy of a kernel in place of each
call. A copy is made by renaming, with no temporaries. An argument stands in for its parameter, so
one that the kernel assigns to must be a name. Locals keep their names, unless a keyword gives them
another, as is done to put one in a register: in `knot_at(table, step, bulge=x)`, the copy keeps
its local `bulge` in the caller's `x`. Such a keyword changes no result, so the compiler only
checks that it names a local. A copy that would overwrite a value still needed is refused.
"""
