"""The distance and bearing to a waypoint, from a GPS receiver's NMEA sentences.

A Pico's floats hold a longitude only to a metre or two. Integers hold every digit that was sent.
Up to 50 km and latitude 60°, the answer is within 1 m + 0.01% of the one on a sphere.
"""

from fixtrig import atan2, from_steps, hypot, polar_x, polar_y, to_steps, wrap
from fixtrig.fixed import muldiv
from fixtrig.text import from_str, to_str

# Positions are counted in ten-thousandths of a minute of arc, about 19 cm.
MINUTE = 10_000
DEGREE = 60 * MINUTE
CIRCLE = 360 * DEGREE
CIRCLE_DECIMETRES = 400_301_736  # round a sphere of radius 6,371 km

# For each kind of sentence, the first field of the position, and the field of its status.
FIELDS = {"GGA": (2, 6), "GLL": (1, 6), "RMC": (3, 2)}
NO_FIX = ("", "0", "V")

# A boat off Taveuni, which lies on the 180th meridian. For a real receiver, read UART.readline().
SENTENCES = (
    b"$GPGGA,213011.00,,,,,0,00,99.99,,,,,,*66\r\n",
    b"$GPGSV,1,1,01,07,41,112,38*43\r\n",
    b"$GNRMC,213042.00,A,1657.2210,S,17946.0874,E,6.1,48.0,140326,,,A,V*1A\r\n",
    b"$GPGGA,231508.00,1651.7305,S,17954.9921,E,1,09,0.9,2.1,M,52.0,M,,*77\r\n",
    b"$GNGLL,1645.1180,S,17959.7402,W,003317.00,A,A*72\r\n",
    b"$GPGGA,012650.00,1641.4062,S,17952.6135,W,1,10,0.8,1.9,M,52.0,M,,*6E\r\n",
)


def coordinate(text: str, side: str) -> int:
    """From degrees and minutes run together, as in "17912.3456", and one of N, S, E and W."""
    degrees, minutes = divmod(from_str(text, MINUTE), 100 * MINUTE)
    size = degrees * DEGREE + minutes
    return -size if side in ("S", "W") else size


def position(sentence: bytes) -> tuple[int, int] | None:
    """Latitude and longitude; None if the sentence is damaged, has no fix or is another kind."""
    body, _, stated = sentence.strip().partition(b"*")
    checksum = 0
    for byte in body[1:]:
        checksum ^= byte
    try:
        fields = body.decode().split(",")
        at, status = FIELDS[fields[0][3:]]
        if checksum != int(stated.decode(), 16) or fields[status] in NO_FIX:
            return None
        return coordinate(fields[at], fields[at + 1]), coordinate(fields[at + 2], fields[at + 3])
    except (ValueError, LookupError):  # from_str refuses an empty field
        return None


def course(start: tuple[int, int], end: tuple[int, int]) -> tuple[int, int]:
    """The distance in decimetres, and the bearing to set out on, as an angle from north."""
    # Subtract first, so that nothing small is ever squared, and flatten the map at the midpoint.
    north = end[0] - start[0]
    across = (end[1] - start[1] + CIRCLE // 2) % CIRCLE - CIRCLE // 2  # the short way round
    middle = from_steps(start[0] + end[0], 2 * CIRCLE)
    east = polar_x(across, middle)
    # Meridians converge, so the bearing turns on the way, and half of that is by the midpoint.
    turn = from_steps(polar_y(across, middle), 2 * CIRCLE)
    return muldiv(hypot(east, north), CIRCLE_DECIMETRES, CIRCLE), wrap(atan2(east, north) - turn)


WAYPOINT = coordinate("1641.4000", "S"), coordinate("17952.6000", "W")

for sentence in SENTENCES:
    here = position(sentence)
    if here is None:
        print("no position")
    else:
        distance, bearing = course(here, WAYPOINT)
        hundredths = to_steps(bearing, 36000) % 36000
        print(f"{to_str(distance, 1, 10):>8} m, bearing {to_str(hundredths, 2, 100):>6}")
