"""The viper back end: the plain, portable one, for other chips and for `--source`.

It writes only forms that every release of MicroPython's compiler gets right, from 1.23 on.
"""
