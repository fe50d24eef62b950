"""The BME280's compensation, by its data sheet's formulas for floats."""


class BME280:
    def __init__(self, calibration: list[int]) -> None:
        self.t1, self.t2, self.t3 = calibration[:3]
        self.p1, self.p2, self.p3, self.p4, self.p5 = calibration[3:8]
        self.p6, self.p7, self.p8, self.p9 = calibration[8:12]
        self.h1, self.h2, self.h3, self.h4, self.h5, self.h6 = calibration[12:]
        self.fine = 0.0  # the temperature, which the other two depend on

    def decode(self, data: bytes) -> tuple[float, float, float]:
        """Celsius, hectopascals and percent, from the eight registers at 0xF7."""
        raw_pressure = data[0] << 12 | data[1] << 4 | data[2] >> 4
        raw_temperature = data[3] << 12 | data[4] << 4 | data[5] >> 4
        raw_humidity = data[6] << 8 | data[7]
        temperature = self.temperature(raw_temperature)
        return temperature, self.pressure(raw_pressure), self.humidity(raw_humidity)

    def temperature(self, raw: int) -> float:
        linear = (raw / 16384 - self.t1 / 1024) * self.t2
        rise = raw / 131072 - self.t1 / 8192
        self.fine = linear + rise * rise * self.t3
        return self.fine / 5120

    def pressure(self, raw: int) -> float:
        t = self.fine / 2 - 64000
        offset = (t * t * self.p6 / 32768 + t * self.p5 * 2) / 4 + self.p4 * 65536
        drift = (t * t * self.p3 / 524288 + t * self.p2) / 524288
        scale = (1 + drift / 32768) * self.p1
        if scale == 0:
            return 0
        p = (1048576 - raw - offset / 4096) * 6250 / scale
        curve = self.p9 * p * p / 2147483648 + self.p8 * p / 32768
        return (p + (curve + self.p7) / 16) / 100

    def humidity(self, raw: int) -> float:
        t = self.fine - 76800
        level = raw - (self.h4 * 64 + self.h5 * t / 16384)
        gain = 1 + self.h6 * t / 67108864 * (1 + self.h3 * t / 67108864)
        h = level * gain * self.h2 / 65536
        h -= h * h * self.h1 / 524288
        return max(0, min(100, h))
