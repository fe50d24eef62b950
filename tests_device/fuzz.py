"""`make fuzz`: random programs from fresh seeds, on every board, until one fails or time is up."""

import argparse
import itertools
import random
import time

from tests_device import fast, qemu
from tests_host.random_programs import for_each_program

PROGRAMS_A_SEED = 10
PROGRAMS_ON_A_PICO = 2  # each boots it three times, which takes a minute
PLACES = [*qemu.CHIPS, "newest", *qemu.CHIPS, "repr_c", "unix", "pico"]


def main():
    parser = argparse.ArgumentParser(prog="make fuzz", description=__doc__)
    parser.add_argument("minutes", nargs="?", type=float, default=30, help="30 by default")
    parser.add_argument("--seed", type=int, help="the first, to repeat a failure")
    options = parser.parse_args()
    end = time.monotonic() + 60 * options.minutes
    tried = {}

    for seed in itertools.count(random.randrange(10**9) if options.seed is None else options.seed):
        place = PLACES[seed % len(PLACES)]
        print(f"seed {seed} on {place}", flush=True)

        def test(program, place=place):
            if (key := hash((repr(program), place))) not in tried:
                outcomes = fast.try_program(program, fast.setups(place))
                tried[key] = [not result.startswith("raised") for result, _ in outcomes]

        for_each_program(test, seed, PROGRAMS_ON_A_PICO if place == "pico" else PROGRAMS_A_SEED)
        if time.monotonic() > end:
            break
    returned = [did for calls in tried.values() for did in calls]
    print(f"{len(tried)} programs agreed, in {len(returned)} calls; {sum(returned)} returned")


if __name__ == "__main__":
    main()
