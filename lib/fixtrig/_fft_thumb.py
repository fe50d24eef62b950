"""The steps of _fft.py in ARMv6-M assembler. They give the same bits, several times as fast.

That module explains the method and the formats. Here a word has no lift. Only the work space and
the twiddles are read by the word: a user's buffer need not be aligned for that.
"""

# The assembler supplies the names, and allows no annotations.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, call-overload"

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython

# generated: constants
_PLACES = const(14)  # a part of a point is a sample with this many binary places
_POWERS_OF_4 = const(0x5555)  # the sizes for which radix 4 leaves a radix-2 pass
_CHANNEL = const(0)  # for `gather`, the places of these among the work space's spare words
_CHANNELS = const(1)
# end of generated

_FIRST_SAMPLE = const(8)  # in bytes, the places of two more spare words, which `gather` uses
_CLIPPED = const(12)

# Instructions that MicroPython's assembler does not know, written as data(2, ...).
_LDMIA_R0 = const(0xC800)  # load some of the registers below from r0, and move r0 past them
_LDMIA_R1 = const(0xC900)
_STMIA_R0 = const(0xC000)  # the same, but store
_R2 = const(1 << 2)
_R3 = const(1 << 3)
_R4 = const(1 << 4)
_R5 = const(1 << 5)
_R6 = const(1 << 6)
_R7 = const(1 << 7)
_SXTH_R7_R7 = const(0xB23F)
_ADD_R0_R8 = const(0x4440)
_ADD_R0_R9 = const(0x4448)
_ADD_R3_R9 = const(0x444B)
_ADD_R4_R12 = const(0x4464)
_ADD_R10_R4 = const(0x44A2)
_ADD_R10_R5 = const(0x44AA)
_CMP_R0_R12 = const(0x4560)
_CMP_R1_R12 = const(0x4561)
_CMP_R1_LR = const(0x4571)
_CMP_R9_LR = const(0x45F1)


@micropython.asm_thumb
def gather(r0, r1, r2, r3):
    """gather(work, samples, size, centre), two points at a time.

    In the loop:
        r0  the next point's address     r8   the samples' address, or 0 to go by PICK
        r1  its place in the samples     r9   size, which is half of the samples in bytes
        r2  flip                         r10  rise
        r3  scratch                      r11  1 - 2^16: with a sum, a half less the samples' 2^15
        r4 to r7  the two points         r12  the address past the points
        lr  size if there is a radix-2 pass, else 0

    The words at r12 are the channel, the channels, the first sample's address, and the result.
    """
    # generated: save_r8_to_r11()
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    # end of generated
    mov(r9, r2)
    lsl(r4, r2, 2)
    add(r4, r4, r0)
    mov(r12, r4)
    ldr(r5, [r4, 4 * _CHANNEL])
    add(r5, r5, r5)
    add(r5, r5, r1)
    str(r5, [r4, _FIRST_SAMPLE])
    mov(r7, 0)
    str(r7, [r4, _CLIPPED])
    ldr(r5, [r4, 4 * _CHANNELS])
    lsr(r5, r5, 1)
    lsl(r6, r1, 31)
    orr(r5, r6)
    beq(ADJACENT)  # one channel, at an even address
    mov(r1, 0)
    label(ADJACENT)
    mov(r8, r1)
    mov(r4, _POWERS_OF_4 >> 8)
    lsl(r5, r4, 8)
    orr(r4, r5)
    and_(r4, r2)
    mov(lr, r4)
    mov(r4, 1)
    lsl(r5, r4, 16)
    sub(r5, r4, r5)
    mov(r11, r5)
    lsl(r2, r4, 15)
    cmp(r3, 0)
    blt(SIGNED)
    sub(r7, r2, r3)
    mov(r2, 0)
    label(SIGNED)
    mov(r10, r7)
    mov(r1, 0)
    b(NEXT)

    label(CLIP)
    # generated: thumb_clip(r4)
    asr(r3, r4, 31)
    bic(r4, r3)
    lsl(r3, r4, 15)
    asr(r3, r3, 31)
    orr(r4, r3)
    lsl(r4, r4, 16)
    lsr(r4, r4, 16)
    # end of generated
    # generated: thumb_clip(r5)
    asr(r3, r5, 31)
    bic(r5, r3)
    lsl(r3, r5, 15)
    asr(r3, r3, 31)
    orr(r5, r3)
    lsl(r5, r5, 16)
    lsr(r5, r5, 16)
    # end of generated
    # generated: thumb_clip(r6)
    asr(r3, r6, 31)
    bic(r6, r3)
    lsl(r3, r6, 15)
    asr(r3, r3, 31)
    orr(r6, r3)
    lsl(r6, r6, 16)
    lsr(r6, r6, 16)
    # end of generated
    # generated: thumb_clip(r7)
    asr(r3, r7, 31)
    bic(r7, r3)
    lsl(r3, r7, 15)
    asr(r3, r3, 31)
    orr(r7, r3)
    lsl(r7, r7, 16)
    lsr(r7, r7, 16)
    # end of generated
    mov(r3, r12)
    str(r3, [r3, _CLIPPED])  # anything but 0
    b(IN_RANGE)

    label(PICK)  # the loads for any channel, at any address
    mov(r7, r12)
    ldr(r3, [r7, _FIRST_SAMPLE])
    ldr(r7, [r7, 4 * _CHANNELS])
    mov(r4, r1)
    mul(r4, r7)
    add(r3, r3, r4)
    mov(r6, r9)
    mul(r6, r7)
    add(r6, r6, r3)
    add(r7, r7, r7)
    # generated: thumb_sample(r4, r3, r5)
    ldrb(r5, [r3, 1])
    ldrb(r4, [r3, 0])
    lsl(r5, r5, 8)
    orr(r4, r5)
    # end of generated
    add(r5, r3, r7)
    add(r7, r6, r7)
    # generated: thumb_sample(r5, r5, r3)
    ldrb(r3, [r5, 1])
    ldrb(r5, [r5, 0])
    lsl(r3, r3, 8)
    orr(r5, r3)
    # end of generated
    # generated: thumb_sample(r6, r6, r3)
    ldrb(r3, [r6, 1])
    ldrb(r6, [r6, 0])
    lsl(r3, r3, 8)
    orr(r6, r3)
    # end of generated
    # generated: thumb_sample(r7, r7, r3)
    ldrb(r3, [r7, 1])
    ldrb(r7, [r7, 0])
    lsl(r3, r3, 8)
    orr(r7, r3)
    # end of generated
    b(LOADED)

    label(NO_PASS)
    add(r4, r4, r4)
    add(r5, r5, r5)
    add(r6, r6, r6)
    add(r7, r7, r7)
    mov(r3, r11)
    add(r6, r6, r3)
    add(r7, r7, r3)
    b(STORE)

    label(NEXT)
    mov(r3, r8)
    cmp(r3, 0)
    beq(PICK)
    add(r3, r3, r1)
    ldrh(r4, [r3, 0])
    ldrh(r5, [r3, 2])
    data(2, _ADD_R3_R9)
    ldrh(r6, [r3, 0])
    ldrh(r7, [r3, 2])
    label(LOADED)
    eor(r4, r2)
    eor(r5, r2)
    eor(r6, r2)
    eor(r7, r2)
    mov(r3, r10)
    add(r4, r4, r3)
    add(r5, r5, r3)
    add(r6, r6, r3)
    add(r7, r7, r3)
    mov(r3, r4)
    orr(r3, r5)
    orr(r3, r6)
    orr(r3, r7)
    lsr(r3, r3, 16)
    bne(CLIP)
    label(IN_RANGE)
    data(2, _CMP_R9_LR)
    bne(NO_PASS)
    sub(r3, r4, r6)
    add(r4, r4, r6)
    add(r6, r3, 1)
    sub(r3, r5, r7)
    add(r5, r5, r7)
    add(r7, r3, 1)
    mov(r3, r11)
    label(STORE)  # each part is doubled, and r6 and r7 have their half
    add(r4, r4, r3)
    add(r5, r5, r3)
    lsl(r4, r4, _PLACES - 1)
    lsl(r5, r5, _PLACES - 1)
    lsl(r6, r6, _PLACES - 1)
    lsl(r7, r7, _PLACES - 1)
    data(2, _STMIA_R0 | _R4 | _R5 | _R6 | _R7)
    mov(r3, r9)
    label(CARRY)  # add 1 at r1's top bit, and carry downwards
    lsr(r3, r3, 1)
    eor(r1, r3)
    tst(r1, r3)
    beq(CARRY)
    data(2, _CMP_R0_R12)
    bne(NEXT)

    # generated: restore_r8_to_r11()
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    mov(r0, 0)
    # end of generated
    mov(r3, r12)
    ldr(r3, [r3, _CLIPPED])
    cmp(r3, 0)
    beq(DONE)
    mov(r0, 1)
    label(DONE)


@micropython.asm_thumb
def combine(r0, r1, r2, r3):
    """combine(work, twiddles, size, span). A butterfly loads d, c, b and a, and stores a to d.

    Between blocks, r2 is the address past the points and r3 a leg in bytes. In a butterfly:
        r0  a point's address        r8  from past one leg's point to the leg before
        r1  the twiddle's address    r9  the same, to the leg after
        r2, r10  c + d               r11, r12  the real part of c - d, the imaginary of d - c
        r3 to r7  scratch            lr  the address past this pass's twiddles
    """
    # generated: save_r8_to_r11()
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    # end of generated
    lsl(r2, r2, 2)
    add(r2, r2, r0)
    lsl(r3, r3, 3)

    label(PASS)
    neg(r4, r3)
    sub(r4, 8)
    mov(r8, r4)
    mov(r4, r3)
    sub(r4, 8)
    mov(r9, r4)
    lsr(r4, r3, 1)  # a point has 8 bytes, and its butterfly's twiddles 12
    add(r4, r4, r3)
    add(r4, r4, r1)
    mov(lr, r4)
    push({r0})

    label(BLOCK)
    add(r0, r0, r3)
    add(r0, r0, r3)
    add(r0, r0, r3)
    push({r1, r2, r3})

    label(BUTTERFLY)
    # generated: thumb_twiddled_point(r2)
    data(2, _LDMIA_R0 | _R4 | _R5)
    data(2, _ADD_R0_R8)
    asr(r4, r4, _PLACES)
    asr(r5, r5, _PLACES)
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
    asr(r2, r3, 3)
    asr(r4, r4, 3)
    # end of generated
    mov(r10, r4)  # (r2, r10) = d
    # generated: thumb_twiddled_point(r3)
    data(2, _LDMIA_R0 | _R4 | _R5)
    data(2, _ADD_R0_R8)
    asr(r4, r4, _PLACES)
    asr(r5, r5, _PLACES)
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
    asr(r3, r3, 3)
    asr(r4, r4, 3)
    # end of generated
    sub(r5, r3, r2)  # (r3, r4) = c
    mov(r11, r5)
    mov(r5, r10)
    sub(r5, r5, r4)
    mov(r12, r5)
    add(r2, r2, r3)
    data(2, _ADD_R10_R4)
    # generated: thumb_twiddled_point(r3)
    data(2, _LDMIA_R0 | _R4 | _R5)
    data(2, _ADD_R0_R8)
    asr(r4, r4, _PLACES)
    asr(r5, r5, _PLACES)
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
    asr(r3, r3, 3)
    asr(r4, r4, 3)
    # end of generated
    ldr(r5, [r0, 0])  # (r3, r4) = b
    ldr(r6, [r0, 4])
    asr(r5, r5, 2)
    asr(r6, r6, 2)
    mov(r7, 3)
    lsl(r7, r7, _PLACES - 3)  # three quarters of a half
    add(r5, r5, r7)
    add(r6, r6, r7)  # (r5, r6) = a
    sub(r7, r5, r3)
    add(r3, r5, r3)
    sub(r5, r6, r4)  # (r7, r5) = a - b
    add(r4, r6, r4)  # (r3, r4) = a + b
    sub(r6, r7, r2)
    add(r2, r7, r2)
    mov(r7, r10)
    data(2, _ADD_R10_R5)  # (r2, r10) = the new c
    sub(r7, r5, r7)  # (r6, r7) = the new a
    data(2, _STMIA_R0 | _R6 | _R7)
    data(2, _ADD_R0_R9)
    mov(r5, r12)
    mov(r7, r11)
    add(r6, r3, r5)
    sub(r3, r3, r5)
    sub(r5, r4, r7)  # (r3, r5) = the new d
    add(r7, r4, r7)  # (r6, r7) = the new b
    data(2, _STMIA_R0 | _R6 | _R7)
    data(2, _ADD_R0_R9)
    mov(r7, r10)
    data(2, _STMIA_R0 | _R2 | _R7)
    data(2, _ADD_R0_R9)
    data(2, _STMIA_R0 | _R3 | _R5)  # which leaves r0 at the next butterfly's d
    data(2, _CMP_R1_LR)
    bne(BUTTERFLY)

    pop({r1, r2, r3})
    cmp(r0, r2)
    bne(BLOCK)

    pop({r0})
    mov(r1, lr)
    lsl(r3, r3, 2)
    add(r4, r0, r3)
    cmp(r4, r2)
    bne(PASS)

    # generated: restore_r8_to_r11()
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    mov(r0, 0)
    # end of generated


@micropython.asm_thumb
def split(r0, r1, r2):
    """split(work, twiddles, size).

    In the loop:
        r0  the low point's address     r3 to r7  scratch
        r1  the twiddle's address       r8, r9  half of the even samples' transform
        r2  the high point's address    r12  -1.0, which is two halves
    """
    # generated: save_r8_to_r11()
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    # end of generated
    lsl(r2, r2, 2)
    add(r2, r2, r0)
    ldr(r4, [r0, 0])
    ldr(r5, [r0, 4])
    str(r4, [r2, 0])
    str(r5, [r2, 4])
    mov(r4, 1)
    lsl(r4, r4, _PLACES)
    neg(r4, r4)
    mov(r12, r4)

    label(NEXT)
    ldr(r4, [r0, 0])
    data(2, _ADD_R4_R12)
    ldr(r5, [r2, 0])
    add(r3, r5, r4)
    asr(r3, r3, 2)
    mov(r8, r3)
    sub(r5, r5, r4)
    ldr(r4, [r0, 4])
    ldr(r6, [r2, 4])
    sub(r3, r4, r6)
    asr(r3, r3, 2)
    mov(r9, r3)
    add(r4, r4, r6)  # (r4, r5) = twice the odd samples' transform
    # generated: thumb_twiddled(_PLACES + 1)
    asr(r4, r4, _PLACES + 1)
    asr(r5, r5, _PLACES + 1)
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
    # end of generated
    asr(r3, r3, 2)
    asr(r4, r4, 2)
    mov(r5, r8)
    mov(r7, r9)
    sub(r6, r5, r3)
    add(r3, r5, r3)
    add(r5, r7, r4)
    neg(r5, r5)
    sub(r7, r7, r4)
    data(2, _STMIA_R0 | _R6 | _R7)
    str(r3, [r2, 0])
    str(r5, [r2, 4])
    sub(r2, 8)
    cmp(r0, r2)
    bls(NEXT)

    # generated: restore_r8_to_r11()
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    mov(r0, 0)
    # end of generated


@micropython.asm_thumb
def drop_mean(r0):
    """drop_mean(work)."""
    mov(r1, 0)
    str(r1, [r0, 0])
    mov(r0, 0)


@micropython.asm_thumb
def hann(r0, r1):
    """hann(work, size).

    In the loop:
        r0  the bin's address                r2, r3  the rise to it from the bin before
        r1  the address past the last bin    r4 to r7  scratch
    """
    lsl(r1, r1, 2)
    add(r1, r1, r0)
    sub(r1, 8)
    ldr(r4, [r1, 0])
    ldr(r5, [r1, 4])
    neg(r5, r5)
    add(r1, 16)
    str(r4, [r1, 0])
    str(r5, [r1, 4])
    data(2, _LDMIA_R0 | _R4 | _R5 | _R6 | _R7)
    sub(r0, 16)
    sub(r2, r4, r6)
    sub(r3, r7, r5)

    label(NEXT)
    data(2, _LDMIA_R0 | _R4 | _R5 | _R6 | _R7)
    sub(r0, 16)
    sub(r6, r6, r4)
    sub(r7, r7, r5)
    sub(r2, r2, r6)
    sub(r3, r3, r7)
    asr(r2, r2, 2)
    asr(r3, r3, 2)
    data(2, _STMIA_R0 | _R2 | _R3)
    mov(r2, r6)
    mov(r3, r7)
    cmp(r0, r1)
    bne(NEXT)
    mov(r0, 0)


@micropython.asm_thumb
def write_pairs(r0, r1, r2):
    """write_pairs(out, work, size).

    In the loop, r0 is the pair's address, r1 the bin's, r2 the last pair's, and r3 a half.
    """
    lsl(r2, r2, 1)
    add(r2, r2, r0)
    mov(r3, 1)
    lsl(r3, r3, _PLACES - 1)

    label(NEXT)
    data(2, _LDMIA_R1 | _R4 | _R5)
    add(r4, r4, r3)
    add(r5, r5, r3)
    asr(r4, r4, _PLACES)
    asr(r5, r5, _PLACES)
    strh(r4, [r0, 0])
    strh(r5, [r0, 2])
    add(r0, 4)
    cmp(r0, r2)
    bls(NEXT)

    asr(r5, r4, 15)
    cmp(r5, 1)
    bne(DONE)
    sub(r4, 1)  # the last real part was 32768
    strh(r4, [r2, 0])
    label(DONE)
    mov(r0, 0)


@micropython.asm_thumb
def write_amplitudes(r0, r1, r2, r3):
    """write_amplitudes(out, work, size, doublings).

    ARMv6-M cannot divide, so this bisects for the nearest root. That is from the longer side to
    the same plus half the shorter, so a quiet bin takes few steps.

    In the loop:
        r0  the amplitude's address    r4  the longer side, then the least that the root can be
        r1  the bin's address          r5  the shorter side, then how much more it can be
        r2, r7  scratch                r6  the square
        r3  drop                       r12  the last bin's address
    """
    lsl(r2, r2, 2)
    add(r2, r2, r1)
    mov(r12, r2)
    ldr(r4, [r1, 0])
    asr(r4, r4, 1)
    str(r4, [r1, 0])
    ldr(r4, [r2, 0])
    asr(r4, r4, 1)
    str(r4, [r2, 0])
    mov(r4, _PLACES - 1)
    sub(r3, r4, r3)

    label(NEXT)
    data(2, _LDMIA_R1 | _R4 | _R5)
    asr(r4, r3)
    add(r4, 1)
    asr(r4, r4, 1)
    bpl(HAVE_X)
    neg(r4, r4)
    label(HAVE_X)
    asr(r5, r3)
    add(r5, 1)
    asr(r5, r5, 1)
    bpl(HAVE_Y)
    neg(r5, r5)
    label(HAVE_Y)
    cmp(r4, r5)
    bcs(SORTED)
    mov(r6, r4)
    mov(r4, r5)
    mov(r5, r6)
    label(SORTED)
    mov(r6, r4)
    mul(r6, r4)
    mov(r7, r5)
    mul(r7, r5)
    add(r6, r6, r7)
    lsr(r5, r5, 1)
    beq(STORE)

    label(BISECT)
    mov(r7, r4)
    lsr(r5, r5, 1)
    adc(r7, r5)  # r7 = the middle, rounded up
    sub(r2, r7, 1)
    mul(r2, r7)
    cmp(r2, r6)  # the root rounds to r7 or more if the square is over r7 * (r7 - 1)
    bcs(TOO_HIGH)
    mov(r4, r7)
    label(TOO_HIGH)
    cmp(r5, 0)
    bne(BISECT)

    label(STORE)
    strh(r4, [r0, 0])
    add(r0, 2)
    data(2, _CMP_R1_R12)
    bls(NEXT)
    mov(r0, 0)
