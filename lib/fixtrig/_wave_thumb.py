"""wave._render's loop in ARMv6-M assembler. It gives the same bits, several times as fast."""

# The assembler supplies the names, and allows no annotations.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, call-overload"

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython

# Instructions that MicroPython's assembler does not know, written as data(2, ...).
_LDR_R5_R2_R5 = const(0x5955)  # r5 = the word at r2 + r5
_ADD_R1_R8 = const(0x4441)
_ADD_R0_R12 = const(0x4460)
_CMP_R0_R9 = const(0x4548)


@micropython.asm_thumb
def render(r0, r1, r2, r3):
    """render(buf, state, length << 1 | mixing, channel << 15 | channels), for at least one frame.

    In the loops:
        r0  the sample's address    r4, r5, r6  scratch
        r1  phase                   r8   step
        r2  the table's address     r9   the address past the buffer
        r3  amplitude               r12  bytes from frame to frame
        r7  fill: the offset. mix: 0x8000 if samples are signed, to flip them to unsigned, else 0
    """
    mov(r4, r8)
    mov(r5, r9)
    push({r1, r4, r5})  # the state's address, and the caller's r8 and r9
    lsl(r6, r2, 31)  # r6 = not 0 if mixing
    lsr(r2, r2, 1)
    lsl(r2, r2, 1)
    add(r2, r2, r0)
    mov(r9, r2)
    lsl(r4, r3, 17)
    lsr(r4, r4, 16)
    mov(r12, r4)
    lsr(r3, r3, 15)
    lsl(r3, r3, 1)
    add(r0, r0, r3)
    ldr(r4, [r1, 4])
    mov(r8, r4)
    ldr(r3, [r1, 8])
    ldr(r7, [r1, 12])
    ldr(r1, [r1, 0])

    # The sine table again, a word to a step, and in the code because only code is sure to be
    # aligned. The top 20 bits are the sine in Q18, and the low 12 its rise to the next step.
    align(4)
    mov(r2, pc)  # pc reads two instructions ahead
    b(START)
    # generated: thumb_sine
    data(4, 0x00000648, 0x00648649, 0x00C91648, 0x012D9648, 0x01921648, 0x01F69648, 0x025B1647)
    data(4, 0x02BF8647, 0x0323F646, 0x03885646, 0x03ECB645, 0x04510645, 0x04B55643, 0x05198643)
    data(4, 0x057DB642, 0x05E1D642, 0x0645F640, 0x06A9F63F, 0x070DE63E, 0x0771C63D, 0x07D5963C)
    data(4, 0x0839563B, 0x089D0639, 0x09009638, 0x09641636, 0x09C77635, 0x0A2AC633, 0x0A8DF632)
    data(4, 0x0AF11630, 0x0B54162E, 0x0BB6F62C, 0x0C19B62B, 0x0C7C6628, 0x0CDEE627, 0x0D415625)
    data(4, 0x0DA3A622, 0x0E05C621, 0x0E67D61E, 0x0EC9B61B, 0x0F2B661A, 0x0F8D0617, 0x0FEE7615)
    data(4, 0x104FC612, 0x10B0E60F, 0x1111D60D, 0x1172A60A, 0x11D34608, 0x1233C605, 0x12941601)
    data(4, 0x12F425FF, 0x135415FC, 0x13B3D5F9, 0x141365F6, 0x1472C5F2, 0x14D1E5F0, 0x1530E5EC)
    data(4, 0x158FA5E9, 0x15EE35E5, 0x164C85E2, 0x16AAA5DF, 0x170895DA, 0x176635D8, 0x17C3B5D3)
    data(4, 0x1820E5D0, 0x187DE5CD, 0x18DAB5C8, 0x193735C4, 0x199375C1, 0x19EF85BC, 0x1A4B45B9)
    data(4, 0x1AA6D5B4, 0x1B0215B0, 0x1B5D15AC, 0x1BB7D5A8, 0x1C1255A3, 0x1C6C859F, 0x1CC6759B)
    data(4, 0x1D202596, 0x1D798591, 0x1DD2958D, 0x1E2B6588, 0x1E83E584, 0x1EDC257F, 0x1F34157A)
    data(4, 0x1F8BB575, 0x1FE30570, 0x203A056B, 0x2090B566, 0x20E71561, 0x213D255C, 0x2192E557)
    data(4, 0x21E85552, 0x223D754C, 0x22923547, 0x22E6A542, 0x233AC53C, 0x238E8536, 0x23E1E532)
    data(4, 0x2435052B, 0x2487B526, 0x24DA1520, 0x252C151B, 0x257DC514, 0x25CF050F, 0x261FF509)
    data(4, 0x26708503, 0x26C0B4FE, 0x271094F7, 0x276004F1, 0x27AF14EB, 0x27FDC4E4, 0x284C04DF)
    data(4, 0x2899F4D8, 0x28E774D2, 0x293494CC, 0x298154C5, 0x29CDA4BE, 0x2A1984B9, 0x2A6514B1)
    data(4, 0x2AB024AC, 0x2AFAE4A4, 0x2B45249E, 0x2B8F0497, 0x2BD87490, 0x2C21748A, 0x2C6A1483)
    data(4, 0x2CB2447B, 0x2CF9F475, 0x2D41446E, 0x2D882467, 0x2DCE9460, 0x2E149458, 0x2E5A1452)
    data(4, 0x2E9F344A, 0x2EE3D443, 0x2F28043C, 0x2F6BC435, 0x2FAF142D, 0x2FF1E426, 0x3034441E)
    data(4, 0x30762417, 0x30B7940F, 0x30F88408, 0x31390401, 0x317913F8, 0x31B893F1, 0x31F7A3E9)
    data(4, 0x323633E2, 0x327453D9, 0x32B1E3D2, 0x32EF03CA, 0x332BA3C3, 0x3367D3BA, 0x33A373B2)
    data(4, 0x33DE93AA, 0x341933A2, 0x3453539B, 0x348D0392, 0x34C6238A, 0x34FEC381, 0x3536D37A)
    data(4, 0x356E7371, 0x35A58369, 0x35DC1361, 0x36122358, 0x3647A350, 0x367CA348, 0x36B1233F)
    data(4, 0x36E51337, 0x3718832E, 0x374B6326, 0x377DC31D, 0x37AF9314, 0x37E0D30C, 0x38119303)
    data(4, 0x3841C2FB, 0x387172F2, 0x38A092E9, 0x38CF22E0, 0x38FD22D8, 0x392AA2CF, 0x395792C6)
    data(4, 0x3983F2BD, 0x39AFC2B4, 0x39DB02AB, 0x3A05B2A2, 0x3A2FD29A, 0x3A597290, 0x3A827287)
    data(4, 0x3AAAE27F, 0x3AD2D275, 0x3AFA226C, 0x3B20E263, 0x3B47125A, 0x3B6CB251, 0x3B91C247)
    data(4, 0x3BB6323E, 0x3BDA1235, 0x3BFD622C, 0x3C202223, 0x3C425219, 0x3C63E210, 0x3C84E206)
    data(4, 0x3CA541FE, 0x3CC521F4, 0x3CE461EA, 0x3D0301E1, 0x3D2111D8, 0x3D3E91CE, 0x3D5B71C5)
    data(4, 0x3D77C1BB, 0x3D9371B2, 0x3DAE91A8, 0x3DC9119F, 0x3DE30195, 0x3DFC518B, 0x3E150183)
    data(4, 0x3E2D3178, 0x3E44B16F, 0x3E5BA165, 0x3E71F15C, 0x3E87B152, 0x3E9CD148, 0x3EB1513F)
    data(4, 0x3EC54135, 0x3ED8912B, 0x3EEB4121, 0x3EFD5118, 0x3F0ED10E, 0x3F1FB105, 0x3F3000FA)
    data(4, 0x3F3FA0F1, 0x3F4EB0E7, 0x3F5D20DE, 0x3F6B00D3, 0x3F7830CA, 0x3F84D0C0, 0x3F90D0B6)
    data(4, 0x3F9C30AD, 0x3FA700A2, 0x3FB12099, 0x3FBAB08F, 0x3FC3A085, 0x3FCBF07B, 0x3FD3A072)
    data(4, 0x3FDAC067, 0x3FE1305E, 0x3FE71054, 0x3FEC504A, 0x3FF0F040, 0x3FF4F036, 0x3FF8502D)
    data(4, 0x3FFB2022, 0x3FFD4019, 0x3FFED00F, 0x3FFFC004)
    # end of generated

    label(START)
    cmp(r6, 0)
    bne(MIX)

    label(FILL)
    lsl(r4, r1, 1)  # drop the half-turn bit; the quarter-turn bit is now the sign
    bpl(FILL_RISING)
    mvn(r4, r4)  # r4 = the distance from the nearer zero crossing
    label(FILL_RISING)
    lsr(r5, r4, 23)
    lsl(r5, r5, 2)
    data(2, _LDR_R5_R2_R5)  # r5 = the step's word
    lsl(r4, r4, 9)
    lsr(r4, r4, 20)  # r4 = 12 bits of the way to the next step
    lsl(r6, r5, 20)
    lsr(r6, r6, 20)  # r6 = the rise
    mul(r4, r6)
    add(r5, r5, r4)  # r5 = the sine in Q30; the rise left in the word is the viper kernel's "+ 1"
    lsr(r5, r5, 13)
    mul(r5, r3)
    asr(r6, r1, 31)  # r6 = -1 in the negative half, else 0
    lsr(r5, r5, 17)  # the last bit out goes to the carry,
    adc(r5, r6)  # and rounds
    eor(r5, r6)  # r5 = the signed sample, as ~(x - 1) is -x
    add(r5, r5, r7)
    strh(r5, [r0, 0])
    data(2, _ADD_R1_R8)
    data(2, _ADD_R0_R12)
    data(2, _CMP_R0_R9)
    bcc(FILL)
    b(DONE)

    label(CLIP)  # r5 left 0..65535: make its low half 0 if it went under, else all ones
    mvn(r5, r5)
    asr(r5, r5, 31)
    b(STORE)

    label(MIX)
    sub(r7, 1)
    lsr(r7, r7, 31)  # 1 if the offset was 0
    lsl(r7, r7, 15)
    label(MIX_NEXT)  # a copy of FILL as far as the signed sample, to save a branch on each
    lsl(r4, r1, 1)
    bpl(MIX_RISING)
    mvn(r4, r4)
    label(MIX_RISING)
    lsr(r5, r4, 23)
    lsl(r5, r5, 2)
    data(2, _LDR_R5_R2_R5)
    lsl(r4, r4, 9)
    lsr(r4, r4, 20)
    lsl(r6, r5, 20)
    lsr(r6, r6, 20)
    mul(r4, r6)
    add(r5, r5, r4)
    lsr(r5, r5, 13)
    mul(r5, r3)
    asr(r6, r1, 31)
    lsr(r5, r5, 17)
    adc(r5, r6)
    eor(r5, r6)
    ldrh(r4, [r0, 0])
    eor(r4, r7)  # r4 = what is there, as unsigned
    add(r5, r5, r4)
    lsr(r4, r5, 16)
    bne(CLIP)
    label(STORE)
    eor(r5, r7)
    strh(r5, [r0, 0])
    data(2, _ADD_R1_R8)
    data(2, _ADD_R0_R12)
    data(2, _CMP_R0_R9)
    bcc(MIX_NEXT)

    label(DONE)
    pop({r2, r4, r5})
    str(r1, [r2, 0])
    mov(r8, r4)
    mov(r9, r5)
    mov(r0, 0)  # the result; an address left here might need the heap
