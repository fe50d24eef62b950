# As much of the Pico's stock manifest as Debian's packages hold: they lack micropython-lib.
freeze("$(PORT_DIR)/modules")
include("$(MPY_DIR)/extmod/asyncio")
