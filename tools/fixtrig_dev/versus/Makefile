# A native module for the Pico. in_c.py supplies MPY_DIR, and writes sine_bulge.h.
MOD = steps_in_c
SRC = steps.c
ARCH = armv6m
LINK_RUNTIME = 1
# These come last, so they replace MicroPython's -Os and its -mcpu=cortex-m0.
CFLAGS_EXTRA = -O2 -mcpu=cortex-m0plus

include $(MPY_DIR)/py/dynruntime.mk
