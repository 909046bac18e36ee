/* cleansheet: a goalkeeper for your game. Written by `cleansheet export`.
 *
 *     cs_check_asset(asset, size);                 // keeper.bin, once
 *     cs_setup setup;
 *     cs_default_setup(asset, &setup);             // then change his goal, or cs_set_level
 *     void *state = malloc(cs_state_size(asset));
 *     cs_start(asset, state, &setup, seed);
 *     // Each frame, after your physics has moved the ball:
 *     cs_input input = {.dt = dt, .ball = {x, y, z}, .may_handle = true};
 *     cs_frame frame;
 *     cs_step(asset, state, &input, &frame);       // if frame.touched, copy its ball back
 *     cs_pose(asset, state, translations, rotations);
 *
 * Space:   metres and seconds; right-handed with Y up, as in glTF. Quaternions are x, y, z, w.
 * Memory:  it is all yours, and the library keeps no pointer to it. Each block must be aligned to 8 bytes,
 *          as malloc's are. A step takes up to 128 kB of stack.
 * Threads: there are no globals, and the asset is only read. Keepers may share it on any threads, as long
 *          as two do not use one state at once.
 * Errors:  a function that returns int32_t gives CS_OK, or another cs_status and has changed nothing.
 */
#ifndef CLEANSHEET_H
#define CLEANSHEET_H

#include <stdbool.h>
#include <stdint.h>

#ifndef CS_API
#define CS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// @c_constants

// @c_structs
/* A sentence for a cs_status. */
CS_API const char *cs_message(int32_t status);

/* Loads keeper.bin, in place: it is safe to call on any bytes. Only bytes that have passed may be given to
 * the other functions as `asset`, and they must stay as they are for as long as they are used. */
CS_API int32_t cs_check_asset(const void *asset, int64_t size);

/* The bones of keeper.glb. A name is UTF-8, lies in the asset, and is NULL if there is no such bone. */
CS_API int32_t cs_bone_count(const void *asset);
CS_API const char *cs_bone_name(const void *asset, int32_t bone);

/* The skill and the goal that he was exported with, at the origin and facing +Z. */
CS_API int32_t cs_default_setup(const void *asset, cs_setup *setup);

/* Sets the five skills for a CS_LEVEL, or for any number from 0 (beginner) through 1 (pro) to 1.5. */
CS_API int32_t cs_set_level(const void *asset, cs_setup *setup, double level);

/* The bytes that one keeper's state needs. It has no pointers, so it can be moved or copied as it is. */
CS_API int64_t cs_state_size(const void *asset);

/* Starts a keeper. One seed, of 0 or more, gives one game. At his first step he is put where he would
 * stand for the ball. */
CS_API int32_t cs_start(const void *asset, void *state, const cs_setup *setup, int64_t seed);

/* Plays on for input->dt seconds, in which your game has moved its ball to input->ball. He sweeps the ball's
 * path against his body. One that has jumped further than its speed explains was put there: it touches
 * nothing on the way, and is taken out of his hands. */
CS_API int32_t cs_step(const void *asset, void *state, const cs_input *input, cs_frame *frame);

/* A cs_order_kind. GO is to the place (x, y, z) and DIVE for that point, now. PENALTY is for a kick `after`
 * so many seconds. STAY holds his line, and PLAY leaves him to decide again. RUSH charges the ball. ROLL,
 * THROW, PUNT and KICK send it to that place; if it is too far he does his best, and it returns CS_BEYOND_HIM.
 * Pass 0 for what is not used. */
CS_API int32_t cs_order(const void *asset, void *state, int32_t order, double x, double y, double z, double after);

/* His pose at the last step: for each bone, 3 numbers of translation and 4 of rotation in its parent's frame.
 * Bones with no parent are in the game's space, so leave the character's own node at the origin. */
CS_API int32_t cs_pose(const void *asset, void *state, double *translations, double *rotations);

/* For rollback. A snapshot is CS_SNAPSHOT_SIZE bytes with a checksum. It restores any started keeper of the
 * same asset and setup, with this export's library for any target. */
CS_API int32_t cs_snapshot(const void *asset, const void *state, void *snapshot);
CS_API int32_t cs_restore(const void *asset, void *state, const void *snapshot, int64_t size);

#ifdef __cplusplus
}
#endif
#endif
