// The library's kernels, as a C programmer would write them for these steps. They give the same
// bits by the same methods, which fixtrig_dev/kernels explains, but never check or saturate.

#include <stdint.h>

#include "sine_bulge.h"

#define ONE (1 << 16)
#define TURN (1 << 24)
#define DEGREES(whole) ((int32_t)(((whole) * (int64_t)TURN + 180) / 360))

static inline uint32_t magnitude(int32_t value) {
    return value < 0 ? -value : value;
}

// The sine's size: 8 bits of the angle within its quadrant choose a knot, and 14 interpolate.
static inline uint32_t unsigned_sine(uint32_t angle) {
    int32_t way = (angle & TURN / 4 ? -angle : angle) & (TURN / 2 - 1);
    const uint16_t *knot = &sine_bulge[way >> 14];
    int32_t risen = (knot[1] - knot[0]) * (way & 0x3FFF);
    return ((((risen >> 10) + way + 32) >> 4) + knot[0]) >> 2;
}

static inline int32_t sine(uint32_t angle) {
    int32_t size = unsigned_sine(angle);
    return angle & TURN / 2 ? -size : size;
}

// For a radius from 0 up. Its low half times the sine fits 32 bits.
static inline int32_t polar_y(uint32_t radius, uint32_t angle) {
    uint32_t fraction = unsigned_sine(angle);
    int32_t size = (((radius & 0xFFFF) * fraction + ONE / 2) >> 16) + (radius >> 16) * fraction;
    return angle & TURN / 2 ? -size : size;
}

// By halves, which on a Cortex-M0 is quicker than a product of 64 bits.
static inline int32_t mul(int32_t a, int32_t b) {
    uint32_t x = magnitude(a), y = magnitude(b), low = x & 0xFFFF;
    int32_t size = ((low * (y & 0xFFFF) + ONE / 2) >> 16) + low * (y >> 16) + (x >> 16) * y;
    return (a ^ b) < 0 ? -size : size;
}

static int32_t from_steps(int32_t steps, int32_t per_turn) {
    return ((uint64_t)steps * TURN + per_turn / 2) / per_turn;
}

// Newton's method on the top 16 bits, from a guess within 3%, and then one step for the rest.
static int32_t length(int32_t a, int32_t b) {
    uint32_t longer = magnitude(a), shorter = magnitude(b);
    if (longer < shorter) {
        uint32_t other = longer;
        longer = shorter;
        shorter = other;
    }
    if (!shorter) {
        return longer;
    }
    int spare = 0;
    while (longer >> spare >> 16) {
        spare++;
    }
    uint32_t x = longer >> spare, y = shorter >> spare;
    int32_t root = x + (y / 2 > x / 8 ? y / 2 - x / 8 : 0);
    int32_t excess = x * x + y * y - (uint32_t)root * root;
    while (excess > root || excess <= -root) {
        // Python's floor, with one unsigned division.
        uint32_t twice = 2 * root;
        int32_t step = excess > 0 ? (excess + root - 1) / twice : -((root - excess) / twice);
        excess -= (2 * root + step) * step;
        root += step;
    }
    if (!spare) {
        return root;
    }
    int32_t x_rest = longer - (x << spare), y_rest = shorter - (y << spare);
    int32_t owed = (x_rest * x_rest + y_rest * y_rest) >> (spare + 1);
    owed += x * x_rest + y * y_rest + excess * (1 << (spare - 1));
    int32_t step = (owed < 0 ? owed - root + 1 : owed) / root;
    owed += root / 2 - (step * step >> (spare + 1));
    return (root << spare) + (owed < 0 ? owed - root + 1 : owed) / root;
}
