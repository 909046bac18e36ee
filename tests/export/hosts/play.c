/* The game of recorded.py, in C, with each half of the shots on a thread of its own. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cleansheet.h"
#include "files.h"

enum { STILL = 30, FRAMES = 210, EVERY = 15, SHOT = 9 };
static const double DT = 1.0 / 60.0, GRAVITY[3] = {0.0, -9.81, 0.0};
static void *asset;
static double *shots, *results;
static long count, row;

static void require(int32_t status) {
    if (status) fprintf(stderr, "%s\n", cs_message(status)), exit(1);
}

static void play(const double *shot, double *result, void *state) {
    cs_setup setup;
    require(cs_default_setup(asset, &setup));
    require(cs_set_level(asset, &setup, shot[1]));
    setup.at[0] = 52.5, setup.facing[0] = -1.0, setup.facing[2] = 0.0;
    require(cs_start(asset, state, &setup, (int64_t)shot[0]));
    if (shot[2]) require(cs_order(asset, state, CS_ORDER_PENALTY, 0, 0, 0, STILL * DT));
    cs_input input = {.dt = DT, .ball = {shot[3], shot[4], shot[5]}, .has_velocity = true, .may_handle = true};
    double *ball = input.ball, *velocity = input.velocity;
    int outcome = 0, bones = cs_bone_count(asset);
    for (int number = 0; number < FRAMES; number++) {
        if (number == STILL) memcpy(velocity, shot + 6, sizeof input.velocity);
        for (int axis = 0; axis < 3 && number >= STILL; axis++) {
            ball[axis] = ball[axis] + velocity[axis] * DT + 0.5 * GRAVITY[axis] * DT * DT;
            velocity[axis] += GRAVITY[axis] * DT;
        }
        if (number >= STILL && ball[1] < 0.11) ball[1] = 0.11, velocity[1] *= velocity[1] < 0 ? -0.6 : 0.6;
        cs_frame frame;
        require(cs_step(asset, state, &input, &frame));
        memcpy(ball, frame.ball, sizeof frame.ball);
        memcpy(velocity, frame.ball_velocity, sizeof frame.ball_velocity);
        for (int index = 0; index < frame.event_count; index++)
            outcome |= frame.events[index].kind == CS_EVENT_CATCH ? 2 : 1;
        if (ball[0] > 52.73 && ball[0] < 53.5 && ball[2] > -3.72 && ball[2] < 3.72 && ball[1] < 2.5) outcome |= 4;
        if ((number + 1) % EVERY == 0) {
            require(cs_pose(asset, state, result, result + 3 * bones));
            result += 7 * bones;
        }
    }
    *result = outcome;
}

static void *play_half(void *first) {
    void *state = malloc(cs_state_size(asset));
    for (long index = first != NULL; index < count; index += 2) play(shots + SHOT * index, results + row * index, state);
    free(state);
    return NULL;
}

int main(int argc, char **argv) {
    long size;
    asset = read_file(argv[1], &size);
    require(cs_check_asset(asset, size));
    shots = read_file(argv[2], &size);
    count = size / (SHOT * sizeof(double)), row = FRAMES / EVERY * 7 * cs_bone_count(asset) + 1;
    results = malloc(count * row * sizeof(double));
    pthread_t other;
    pthread_create(&other, NULL, play_half, &other);
    play_half(NULL);
    pthread_join(other, NULL);
    FILE *file = fopen(argv[3], "wb");
    fwrite(results, sizeof(double), count * row, file);
    return fclose(file);
}
