// Four of examples/steps in C, with their names, as a native module. State lives in C structs.

#include "py/dynruntime.h"

#include "kernels.h"

static mp_buffer_info_t buffer(mp_obj_t object, int access) {
    mp_buffer_info_t info;
    mp_get_buffer_raise(object, &info, access);
    return info;
}

// led_wave

static mp_obj_t rainbow(mp_obj_t leds_in, mp_obj_t phase_in) {
    mp_buffer_info_t info = buffer(leds_in, MP_BUFFER_WRITE);
    uint32_t phase = mp_obj_get_int(phase_in);
    for (uint8_t *led = info.buf, *end = led + info.len; led + 3 <= end; led += 3) {
        led[0] = 128 + polar_y(127, phase);
        led[1] = 128 + polar_y(127, phase + DEGREES(120));
        led[2] = 128 + polar_y(127, phase + DEGREES(240));
        phase += DEGREES(12);
    }
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(rainbow_obj, rainbow);

// plasma

static mp_obj_t draw(size_t n_args, const mp_obj_t *args) {
    mp_buffer_info_t info = buffer(args[0], MP_BUFFER_WRITE);
    int32_t width = mp_obj_get_int(args[1]), height = mp_obj_get_int(args[2]);
    uint32_t phase = mp_obj_get_int(args[3]);
    if ((size_t)(width * height) > info.len) {
        mp_raise_ValueError("too few pixels");
    }
    uint8_t *pixel = info.buf;
    for (int32_t y = 0; y < height; y++) {
        int32_t row_wave = sine(y * DEGREES(25) - phase);
        int32_t dy = 64 * y - 32 * height;
        for (int32_t x = 0; x < width; x++) {
            int32_t radius = length(64 * x - 32 * width, dy);
            int32_t waves = row_wave + sine(x * DEGREES(20) + phase);
            waves += sine((x + y) * DEGREES(15) + 2 * phase);
            waves += sine(radius * (DEGREES(40) / 64) - phase);
            *pixel++ = 128 + mul(waves, 31);
        }
    }
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(draw_obj, 4, 4, draw);

// fm_voice

#define EXTRA_BITS 12
#define ATTACK 6

typedef struct {
    mp_obj_base_t base;
    int32_t sample_rate, ratio, depth, phase, step, level, target, glide;
} voice_t;

static mp_obj_t new_voice(const mp_obj_type_t *type, size_t n_args, size_t n_kw,
    const mp_obj_t *args) {
    mp_arg_check_num(n_args, n_kw, 1, 1, false);
    voice_t *self = mp_obj_malloc(voice_t, type);
    self->sample_rate = mp_obj_get_int(args[0]);
    self->ratio = 2;
    self->depth = TURN / 3;
    self->phase = self->step = self->level = self->target = 0;
    self->glide = ATTACK;
    return MP_OBJ_FROM_PTR(self);
}

static mp_obj_t note_on(mp_obj_t self_in, mp_obj_t hz) {
    voice_t *self = MP_OBJ_TO_PTR(self_in);
    self->step = from_steps(mp_obj_get_int(hz), self->sample_rate);
    self->target = 32767 << EXTRA_BITS;
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(note_on_obj, note_on);

static mp_obj_t render(mp_obj_t self_in, mp_obj_t samples) {
    voice_t *self = MP_OBJ_TO_PTR(self_in);
    mp_buffer_info_t info = buffer(samples, MP_BUFFER_WRITE);
    int32_t phase = self->phase, level = self->level;
    for (int16_t *sample = info.buf, *end = sample + info.len / 2; sample < end; sample++) {
        level += (self->target - level) >> self->glide;
        *sample = polar_y(level >> EXTRA_BITS, phase + polar_y(self->depth, self->ratio * phase));
        phase = (phase + self->step) & (TURN - 1);
    }
    self->phase = phase;
    self->level = level;
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(render_obj, render);

// goertzel

typedef struct {
    mp_obj_base_t base;
    int32_t cos, sin;
} goertzel_t;

static mp_obj_t new_goertzel(const mp_obj_type_t *type, size_t n_args, size_t n_kw,
    const mp_obj_t *args) {
    mp_arg_check_num(n_args, n_kw, 2, 2, false);
    goertzel_t *self = mp_obj_malloc(goertzel_t, type);
    int32_t step = from_steps(mp_obj_get_int(args[0]), mp_obj_get_int(args[1]));
    self->cos = sine(step + TURN / 4);
    self->sin = sine(step);
    return MP_OBJ_FROM_PTR(self);
}

static mp_obj_t amplitude(mp_obj_t self_in, mp_obj_t samples) {
    goertzel_t *self = MP_OBJ_TO_PTR(self_in);
    mp_buffer_info_t info = buffer(samples, MP_BUFFER_READ);
    uint32_t count = info.len / 2;
    int32_t coefficient = 2 * self->cos, last = 0, before = 0;
    for (const int16_t *sample = info.buf, *end = sample + count; sample < end; sample++) {
        int32_t next = *sample + mul(coefficient, last) - before;
        before = last;
        last = next;
    }
    uint32_t size = length(last - mul(before, self->cos), mul(before, self->sin));
    return mp_obj_new_int((2 * size + count / 2) / count);
}
static MP_DEFINE_CONST_FUN_OBJ_2(amplitude_obj, amplitude);

// The module. Its linker takes no static variables, so these are global.

mp_obj_full_type_t voice_type, goertzel_type;
mp_map_elem_t voice_table[2], goertzel_table[1];
static MP_DEFINE_CONST_DICT(voice_methods, voice_table);
static MP_DEFINE_CONST_DICT(goertzel_methods, goertzel_table);

static mp_map_elem_t method(qstr name, const void *function) {
    return (mp_map_elem_t) {MP_OBJ_NEW_QSTR(name), MP_OBJ_FROM_PTR(function)};
}

static void export_class(mp_obj_full_type_t *type, qstr name, mp_make_new_fun_t make_new,
    const mp_obj_dict_t *methods) {
    type->base.type = (void *)&mp_type_type;
    type->name = name;
    MP_OBJ_TYPE_SET_SLOT(type, make_new, make_new, 0);
    MP_OBJ_TYPE_SET_SLOT(type, locals_dict, (void *)methods, 1);
    mp_store_global(name, MP_OBJ_FROM_PTR(type));
}

mp_obj_t mpy_init(mp_obj_fun_bc_t *self, size_t n_args, size_t n_kw, mp_obj_t *args) {
    MP_DYNRUNTIME_INIT_ENTRY
    mp_store_global(MP_QSTR_rainbow, MP_OBJ_FROM_PTR(&rainbow_obj));
    mp_store_global(MP_QSTR_draw, MP_OBJ_FROM_PTR(&draw_obj));
    voice_table[0] = method(MP_QSTR_note_on, &note_on_obj);
    voice_table[1] = method(MP_QSTR_render, &render_obj);
    export_class(&voice_type, MP_QSTR_Voice, new_voice, &voice_methods);
    goertzel_table[0] = method(MP_QSTR_amplitude, &amplitude_obj);
    export_class(&goertzel_type, MP_QSTR_Goertzel, new_goertzel, &goertzel_methods);
    MP_DYNRUNTIME_INIT_EXIT
}
