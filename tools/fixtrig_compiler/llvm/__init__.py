"""The LLVM back end, for ARM and RV32.

A file's functions, with the kernels and the runtime that they use, become one block of code that
needs no relocation. It takes the place of a viper stub in what mpy-cross makes of the file.
"""
