"""A C major seventh from four oscillators, in a buffer such as machine.I2S takes."""

import time

from media import save_sound

from fixtrig.wave import Oscillator

SAMPLE_RATE = 44100
FRAMES = 512  # in a buffer: 12 ms of sound
BUFFERS = 24
CENTIHERTZ = (26163, 32963, 39200, 49388)

# A quarter of full scale each, so that their sum never clips.
first, *others = [Oscillator(hz, SAMPLE_RATE, amplitude=8191, per=100) for hz in CENTIHERTZ]
samples = bytearray(2 * FRAMES)
recording = bytearray()

# For real sound:
# i2s = I2S(0, sck=Pin(16), ws=Pin(17), sd=Pin(18), mode=I2S.TX, bits=16, format=I2S.MONO,
#           rate=SAMPLE_RATE, ibuf=8192)

busy_us = 0
for _ in range(BUFFERS):
    start = time.ticks_us()
    first.fill(samples)
    for voice in others:
        voice.mix(samples)
    busy_us += time.ticks_diff(time.ticks_us(), start)
    recording.extend(samples)  # or i2s.write(samples)

save_sound("chord.wav", recording, SAMPLE_RATE)
sound_ms = BUFFERS * FRAMES * 1000 // SAMPLE_RATE
per_mille = busy_us // sound_ms
print(f"{sound_ms} ms of sound took {busy_us} us: {per_mille // 10}.{per_mille % 10}% of the CPU")
