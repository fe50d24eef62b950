"""What stands behind `@fast`: its checks on CPython, and its translation to viper.

No board imports this. But it keeps to syntax that MicroPython parses, since people freeze the
package by dropping the whole of it into their port's modules/ folder.
"""
