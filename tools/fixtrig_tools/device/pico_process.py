"""The process in which the emulated Pico runs; emulator.py starts it.

It reads the image of the file system from stdin, and prints the board's address once the firmware
is up. Each further line is a request, for which it sends a pickle: "flash" for the image as it is
then, or "samples". The end of stdin ends it, so it cannot outlive its parent. Several times a
second it prints its clock to stderr.
"""

import argparse
import asyncio
import os
import pickle
import signal
import sys
from collections.abc import Callable

from rp2040py.boards import resolve_board_spec
from rp2040py.cli.pty_repl import PtyInteractiveRepl
from rp2040py.cli.socket_repl import SocketInteractiveRepl
from rp2040py.device.mp_device import MicroPythonDevice
from rp2040py.utils.firmware_retrieve import MICROPYTHON

from fixtrig_tools.device.patience import SLOWDOWN, Deadline

_BOOT_TIMEOUT_S = 30
_POLL_S = 0.2
_CONTROL_ENDPOINT = 0


def _quieten_usb(device: MicroPythonDevice) -> None:
    """Make the emulated USB host leave the board alone when it has nothing to send.

    rp2040py's host sends an empty packet every 10 us, which a real one never does. Each is an
    interrupt, and together they take most of the board's cycles.
    """
    usb, cdc = device.mcu.usb_ctrl, device.cdc
    deliver, enqueue = usb.on_endpoint_read, cdc.send_serial_byte
    assert deliver
    waiting: list[tuple[int, int]] = []

    def on_read(endpoint: int, size: int) -> None:
        if endpoint == _CONTROL_ENDPOINT or cdc.tx_fifo.item_count:
            deliver(endpoint, size)
        else:
            waiting[:] = [(endpoint, size)]

    def on_byte(data: int) -> None:
        enqueue(data)
        if waiting:  # soon and not now, so that the bytes behind this one share its packet
            asyncio.get_running_loop().call_soon(deliver, *waiting.pop())

    usb.on_endpoint_read = on_read
    cdc.send_serial_byte = on_byte  # type: ignore[method-assign]


async def _serve(firmware: str, flash_bytes: int, pty: bool, sample: bool) -> None:
    flash = sys.stdin.buffer.read(flash_bytes)
    replies, sys.stdout = sys.stdout, sys.stderr  # rp2040py logs to stdout
    board = resolve_board_spec("pico", MICROPYTHON, firmware)
    device = MicroPythonDevice(board=board)
    assert board.layout
    files = slice(board.layout.fs_start, board.layout.fs_start + len(flash))
    device.mcu.flash[files] = flash
    _quieten_usb(device)
    # A real board drops off USB when it faults or resets, and so does this one.
    device.mcu.on_break = lambda code: os._exit(1)
    device.mcu.watchdog.on_watchdog_trigger = lambda: os._exit(1)

    answers: dict[bytes, Callable[[], object]] = {b"flash": lambda: bytes(device.mcu.flash[files])}
    if sample:
        from fixtrig_tools.device.sampling.sampler import Sampler  # it is slow to import

        answers[b"samples"] = Sampler(device.mcu).samples

    async def obey() -> None:
        while request := await asyncio.to_thread(sys.stdin.buffer.readline):
            pickle.dump(answers[request.strip()](), replies.buffer)
            replies.flush()
        os._exit(0)

    parent = asyncio.create_task(obey())

    def clock() -> float:
        return float(device.simulator.clock.nanos) / 1e9 * SLOWDOWN

    deadline = Deadline(_BOOT_TIMEOUT_S, clock)
    boot = asyncio.create_task(device.astart(timeout=None))
    while not boot.done():
        if deadline.has_passed():
            return
        await asyncio.wait([boot], timeout=_POLL_S)
    await boot
    if pty:
        terminal = PtyInteractiveRepl(device.cdc, device.simulator, os._exit)
        await terminal.start()
        print(terminal.slave_path, file=replies, flush=True)
    else:
        server = SocketInteractiveRepl(device.cdc, device.simulator, os._exit, "127.0.0.1", 0)
        await server.start()
        print(f"socket://127.0.0.1:{server.port}", file=replies, flush=True)
    while device.simulator.executing and not parent.done():
        print(clock(), file=sys.stderr, flush=True)
        await asyncio.sleep(_POLL_S)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    parser = argparse.ArgumentParser()
    parser.add_argument("firmware")
    parser.add_argument("--flash-bytes", type=int, default=0)
    parser.add_argument("--pty", action="store_true")
    parser.add_argument("--sample", action="store_true")
    try:
        asyncio.new_event_loop().run_until_complete(_serve(**vars(parser.parse_args())))
    finally:
        os._exit(1)  # a normal exit would wait for the thread that reads stdin
