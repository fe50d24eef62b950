"""Sampling what the emulated Pico runs. All but `samples.py` works within the emulator's process.

It reads only the chip's registers and memory. So the firmware needs no symbols, and the program
takes the cycles that it would take anyway.
"""
