"""_rotate.rotate's loop in ARMv6-M assembler. It gives the same bits, several times as fast."""

# The assembler supplies the names, and allows no annotations.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def"

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython

# Instructions that MicroPython's assembler does not know, written as data(2, ...).
_SXTH = const(0xB200)  # sign-extend a half word: _SXTH | source << 3 | destination
_CMP_R0_R12 = const(0x4560)


@micropython.asm_thumb
def rotate(r0, r1):
    """rotate(FRAMES, frame), whose words are dst, src, shift, cosine, sine, dx, dy and count.

    count and shift are at least 1.

    In the loop:
        r0  dst's address   r3  cosine   r6, r7  scratch   r10  dy
        r1  src's address   r4  x        r8  sine          r12  the address past dst
        r2  shift           r5  y        r9  dx
    """
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    push({r4, r5, r6})  # the caller's r8, r9 and r10
    lsl(r1, r1, 2)
    add(r7, r0, r1)
    ldr(r0, [r7, 0])
    ldr(r1, [r7, 4])
    ldr(r2, [r7, 8])
    ldr(r3, [r7, 12])
    ldr(r4, [r7, 16])
    ldr(r5, [r7, 20])
    ldr(r6, [r7, 24])
    ldr(r7, [r7, 28])
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    lsl(r7, r7, 2)
    add(r7, r7, r0)
    mov(r12, r7)

    label(NEXT)
    ldrh(r4, [r1, 0])
    data(2, _SXTH | 4 << 3 | 4)
    ldrh(r5, [r1, 2])
    data(2, _SXTH | 5 << 3 | 5)
    mov(r6, r8)
    mul(r6, r4)
    mov(r7, r8)
    mul(r7, r5)
    mul(r4, r3)
    mul(r5, r3)
    sub(r4, r4, r7)  # r4 = x * cosine - y * sine
    add(r5, r5, r6)  # r5 = y * cosine + x * sine

    asr(r6, r4, 31)
    add(r4, r4, r6)  # 1 less if negative, so that ties go away from zero
    mov(r6, r9)
    asr(r4, r2)  # the last bit out goes to the carry,
    adc(r4, r6)  # and rounds as dx is added
    data(2, _SXTH | 4 << 3 | 6)
    cmp(r6, r4)
    bne(CLIP_X)
    label(STORE_X)
    strh(r4, [r0, 0])

    asr(r6, r5, 31)  # the same for y
    add(r5, r5, r6)
    mov(r6, r10)
    asr(r5, r2)
    adc(r5, r6)
    data(2, _SXTH | 5 << 3 | 6)
    cmp(r6, r5)
    bne(CLIP_Y)
    label(STORE_Y)
    strh(r5, [r0, 2])

    add(r1, 4)
    add(r0, 4)
    data(2, _CMP_R0_R12)
    bcc(NEXT)
    b(DONE)

    label(CLIP_X)  # 0x7FFF if it went over, and its complement if under
    asr(r6, r4, 31)
    mov(r4, 0)
    mvn(r4, r4)
    lsr(r4, r4, 17)
    eor(r4, r6)
    b(STORE_X)

    label(CLIP_Y)
    asr(r6, r5, 31)
    mov(r5, 0)
    mvn(r5, r5)
    lsr(r5, r5, 17)
    eor(r5, r6)
    b(STORE_Y)

    label(DONE)
    pop({r4, r5, r6})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r0, 0)  # the result; an address left here might need the heap
