/* From the C interface to the kernels of `runtime/exported.py`, by Numba's calling convention. */
#ifdef _WIN32
#define CS_API __declspec(dllexport)
#else
#define CS_API __attribute__((visibility("default")))
#endif
#include <stddef.h>

#include "cleansheet.h"

// @c_checks

/* A kernel is given a place for its result and one for an exception, which these never raise. An array is
 * its owner and parent, its length, the size of an item, its data, its shape and its stride. */
#define KERNEL(name, ...) int32_t kernel_##name(int64_t *, void **, __VA_ARGS__)
#define ARRAY void *, void *, int64_t, int64_t, const void *, int64_t, int64_t
#define SIZED(data, size) NULL, NULL, size, 1, data, size, 1
#define BYTES(data) SIZED(data, 0)
#define RETURN(name, ...)                          \
    int64_t result = 0;                            \
    void *exception;                               \
    kernel_##name(&result, &exception, __VA_ARGS__); \
    return result

KERNEL(check_asset, ARRAY);
KERNEL(bone_count, const void *);
KERNEL(bone_name, ARRAY, int64_t);
KERNEL(state_size, const void *);
KERNEL(default_setup, ARRAY, void *);
KERNEL(set_level, ARRAY, ARRAY, double);
KERNEL(start, ARRAY, void *, ARRAY, int64_t, int64_t);
KERNEL(step, ARRAY, void *, const void *, void *, int64_t);
KERNEL(order, const void *, void *, int64_t, double, double, double, double, int64_t);
KERNEL(pose, ARRAY, ARRAY, ARRAY, ARRAY, int64_t);
KERNEL(snapshot, const void *, const void *, ARRAY, int64_t);
KERNEL(restore, const void *, ARRAY, ARRAY, int64_t);

#ifdef __APPLE__
/* For a sine and a cosine of one angle, LLVM calls this function of macOS, whose last digits are its own. */
typedef struct { double sine, cosine; } SinCos;
void sincos(double, double *, double *);
__attribute__((visibility("hidden"))) SinCos __sincos_stret(double angle) {
    SinCos both;
    void (*volatile ours)(double, double *, double *) = sincos; /* Or LLVM would call this function again. */
    ours(angle, &both.sine, &both.cosine);
    return both;
}
#endif

static bool bad(const void *block) { return !block || (uintptr_t)block % 8; }

static const char *const MESSAGES[] = {
    // @c_messages
};

const char *cs_message(int32_t status) {
    return (uint32_t)status < sizeof MESSAGES / sizeof *MESSAGES ? MESSAGES[status] : "There is no such status.";
}

int32_t cs_check_asset(const void *asset, int64_t size) {
    if (bad(asset)) return CS_BAD_POINTER;
    RETURN(check_asset, SIZED(asset, size < 0 ? 0 : size));
}

int32_t cs_bone_count(const void *asset) {
    if (bad(asset)) return 0;
    RETURN(bone_count, asset);
}

static int64_t name_offset(const void *asset, int32_t bone) { RETURN(bone_name, BYTES(asset), bone); }

const char *cs_bone_name(const void *asset, int32_t bone) {
    int64_t offset = bad(asset) ? -1 : name_offset(asset, bone);
    return offset < 0 ? NULL : (const char *)asset + offset;
}

int32_t cs_default_setup(const void *asset, cs_setup *setup) {
    if (bad(asset) || bad(setup)) return CS_BAD_POINTER;
    RETURN(default_setup, BYTES(asset), setup);
}

int32_t cs_set_level(const void *asset, cs_setup *setup, double level) {
    if (bad(asset) || bad(setup)) return CS_BAD_POINTER;
    RETURN(set_level, BYTES(asset), BYTES(setup), level);
}

int64_t cs_state_size(const void *asset) {
    if (bad(asset)) return 0;
    RETURN(state_size, asset);
}

int32_t cs_start(const void *asset, void *state, const cs_setup *setup, int64_t seed) {
    if (bad(asset) || bad(state) || bad(setup)) return CS_BAD_POINTER;
    RETURN(start, BYTES(asset), state, BYTES(setup), seed, CS_BUILD);
}

int32_t cs_step(const void *asset, void *state, const cs_input *input, cs_frame *frame) {
    if (bad(asset) || bad(state) || bad(input) || bad(frame)) return CS_BAD_POINTER;
    RETURN(step, BYTES(asset), state, input, frame, CS_BUILD);
}

int32_t cs_order(const void *asset, void *state, int32_t order, double x, double y, double z, double after) {
    if (bad(asset) || bad(state)) return CS_BAD_POINTER;
    RETURN(order, asset, state, order, x, y, z, after, CS_BUILD);
}

int32_t cs_pose(const void *asset, void *state, double *translations, double *rotations) {
    if (bad(asset) || bad(state) || bad(translations) || bad(rotations)) return CS_BAD_POINTER;
    RETURN(pose, BYTES(asset), BYTES(state), BYTES(translations), BYTES(rotations), CS_BUILD);
}

int32_t cs_snapshot(const void *asset, const void *state, void *snapshot) {
    if (bad(asset) || bad(state) || bad(snapshot)) return CS_BAD_POINTER;
    RETURN(snapshot, asset, state, BYTES(snapshot), CS_BUILD);
}

int32_t cs_restore(const void *asset, void *state, const void *snapshot, int64_t size) {
    if (bad(asset) || bad(state) || bad(snapshot)) return CS_BAD_POINTER;
    RETURN(restore, asset, BYTES(state), SIZED(snapshot, size), CS_BUILD);
}
