"""A few notes on an FM voice, with no clicks. steps/fm_voice.py has the voice and its envelope."""

import time
from array import array

from media import save_sound
from steps.fm_voice import Voice

from fixtrig.fixed import div, mul
from fixtrig.powers import exp2

SAMPLE_RATE = 16000
FRAMES = 400  # in a buffer: 25 ms of sound
AMPLITUDE = 24000
# Each MIDI note, the buffers for which its key is down, and those until the next is struck.
TUNE = ((57, 3, 2), (64, 3, 2), (69, 3, 0), (72, 5, 20))


def hertz(note: int) -> int:
    return mul(440, exp2(div(note - 69, 12)))


voice = Voice(SAMPLE_RATE)
recording = array("h", bytes(2 * FRAMES * sum(down + up for _, down, up in TUNE)))

at = busy_us = 0
for note, down, up in TUNE:
    voice.note_on(hertz(note), AMPLITUDE)
    for played in range(down + up):
        if played == down:
            voice.note_off()
        # For real sound, fill one buffer again and again, and write it to I2S as chord.py shows.
        samples = memoryview(recording)[at : at + FRAMES]
        start = time.ticks_us()
        voice.render(samples)
        busy_us += time.ticks_diff(time.ticks_us(), start)
        at += FRAMES

save_sound("melody.wav", recording, SAMPLE_RATE)
sound_ms = len(recording) * 1000 // SAMPLE_RATE
print(f"{sound_ms} ms of sound took {busy_us // 1000} ms: {busy_us // sound_ms // 10}% of the CPU")
