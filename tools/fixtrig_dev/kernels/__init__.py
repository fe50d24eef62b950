"""The arithmetic that lib/ shares, each piece written once, with its method and its bit widths.

A call between viper functions costs 600 cycles, so `make generate` puts a copy of a kernel
wherever lib/ has a statement that calls it as a marker:

    # generated: a = quadrant_sine(a, table, bulge=x)
    # end of generated

Each public function of each module here is a kernel, and may call others. A copy is made by
renaming, with no temporaries. An argument stands in for its parameter, so one that the kernel
assigns to must be a name. Locals keep their names, unless a keyword gives them another, as is done
to put one in a register. A copy that would overwrite a value still needed is refused.

`# generated: constants` declares those `_CONSTANTS` of these modules that a module of lib/ uses.
"""
