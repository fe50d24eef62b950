"""What can go wrong."""


class BadPacket(Exception):
    """Bytes were lost or changed on the wire."""


class Fault(Exception):
    """The rover must stop."""

    label = "FAULT"


class LinkLost(Fault):
    label = "LINK"


class BatteryFlat(Fault):
    label = "FLAT"


class Blocked(Fault):
    label = "BLOCK"
