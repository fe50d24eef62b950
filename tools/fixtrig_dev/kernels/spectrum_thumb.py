"""What the steps of fixtrig._fft_thumb repeat. Each is the twin of a kernel in spectrum.py."""

# The assembler supplies the names, and fixtrig._fft_thumb the instructions that it lacks.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined"


def save_r8_to_r11() -> None:
    """Push the caller's high registers, by way of r4 to r7."""
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})


def restore_r8_to_r11() -> None:
    """Pop them again, and make the result 0: an address left in r0 might need the heap."""
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    mov(r0, 0)


def thumb_sample(sample: object, address: object, scratch: object) -> None:
    """Load 16 bits by the byte."""
    ldrb(scratch, [address, 1])
    ldrb(sample, [address, 0])
    lsl(scratch, scratch, 8)
    orr(sample, scratch)


def thumb_clip(sample: object) -> None:
    """Clip a register from -2^16..2^17 to 0..65535. It spoils r3."""
    asr(r3, sample, 31)
    bic(sample, r3)
    lsl(r3, sample, 15)
    asr(r3, r3, 31)
    orr(sample, r3)
    lsl(sample, sample, 16)
    lsr(sample, sample, 16)


def thumb_twiddled(places: int) -> None:
    """(r3, r4) = (r4, r5) >> places, times the twiddle at r1, which moves on. Spoils r5 to r7."""
    asr(r4, r4, places)
    asr(r5, r5, places)
    data(2, _LDMIA_R1 | _R7)
    asr(r6, r7, 16)
    data(2, _SXTH_R7_R7)
    mov(r3, r4)
    mul(r3, r7)
    mul(r7, r5)
    mul(r5, r6)
    mul(r4, r6)
    add(r3, r3, r5)
    sub(r4, r7, r4)


def thumb_twiddled_point(real: object) -> None:
    """(real, r4) = a quarter of the point at r0, times the twiddle at r1. r0 goes back a leg."""
    data(2, _LDMIA_R0 | _R4 | _R5)
    data(2, _ADD_R0_R8)
    thumb_twiddled(_PLACES)
    asr(real, r3, 3)
    asr(r4, r4, 3)
