"""The BME280's compensation, by its data sheet's formulas for integers."""

from fixtrig import ONE
from fixtrig.fast import Int64, fast
from fixtrig.fixed import div


class BME280:
    def __init__(self, calibration: list[int]) -> None:
        self.t1, self.t2, self.t3 = calibration[:3]
        self.p1, self.p2, self.p3, self.p4, self.p5 = calibration[3:8]
        self.p6, self.p7, self.p8, self.p9 = calibration[8:12]
        self.h1, self.h2, self.h3, self.h4, self.h5, self.h6 = calibration[12:]
        self.fine = 0  # the temperature, which the other two depend on

    @fast
    def decode(self, data: bytes) -> tuple[int, int, int]:
        """Celsius, hectopascals and percent, all fixed, from the eight registers at 0xF7."""
        raw_pressure = data[0] << 12 | data[1] << 4 | data[2] >> 4
        raw_temperature = data[3] << 12 | data[4] << 4 | data[5] >> 4
        raw_humidity = data[6] << 8 | data[7]
        temperature = self.temperature(raw_temperature)
        return temperature, self.pressure(raw_pressure), self.humidity(raw_humidity)

    @fast
    def temperature(self, raw: int) -> int:
        linear = ((raw >> 3) - (self.t1 << 1)) * self.t2 >> 11
        rise = (raw >> 4) - self.t1
        self.fine = linear + (rise * rise * self.t3 >> 26)
        return div(self.fine, 5120)

    @fast
    def pressure(self, raw: int) -> int:
        t = self.fine - 128000
        offset: Int64 = t * t * self.p6 + (t * self.p5 << 17) + (self.p4 << 35)
        drift: Int64 = (t * t * self.p3 >> 8) + (t * self.p2 << 12)
        scale = ((1 << 47) + drift) * self.p1 >> 33
        if scale == 0:
            return 0
        p: Int64 = ((1048576 - raw << 31) - offset) * 3125 // scale
        curve = (self.p9 * (p >> 13) * (p >> 13) >> 25) + (self.p8 * p >> 19)
        return (p + curve + (self.p7 << 12)) // 100

    @fast
    def humidity(self, raw: int) -> int:
        t = self.fine - 76800
        level = raw - (self.h4 * 64 + (self.h5 * t >> 14))
        gain = ONE + ((self.h6 * t >> 10) * (ONE + (self.h3 * t >> 10)) >> 16)
        h = level * gain * self.h2 >> 16
        h -= h * h * self.h1 >> 35
        return max(0, min(100 * ONE, h))
