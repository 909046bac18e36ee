/* Damaged assets, each ending at a page that cannot be read: fuzz keeper.bin TRIALS
 *
 * Two in three have their checksum mended, so that the loader's other checks are reached. Whatever passes
 * is played. A read beyond the asset, the state or the pose ends the program.
 */
#define _DEFAULT_SOURCE
#include <string.h>
#include <sys/mman.h>

#include "cleansheet.h"
#include "files.h"

enum { GUARD = 1 << 28, HEADER = 32768, CHECKSUM = 16, CHECKED_FROM = 24 };
static uint64_t dice = 88172645463325252u;

static uint64_t roll(uint64_t sides) {
    dice = dice * 6364136223846793005u + 1442695040888963407u;
    return (dice >> 20) % sides;
}

/* The end of `size` bytes of memory that has nothing for a long way on either side. */
static uint8_t *fenced(long size) {
    long room = (size + 4095) / 4096 * 4096;
    uint8_t *start = mmap(NULL, room + 2L * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(start + GUARD, room, PROT_READ | PROT_WRITE);
    return start + GUARD + room;
}

static void mend_checksum(uint8_t *asset, long size) {
    static uint32_t table[256];
    for (uint32_t byte = 0; byte < 256 && !table[255]; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320 : 0);
    }
    uint32_t crc = ~0u;
    for (long at = CHECKED_FROM; at < size; at++) crc = table[(crc ^ asset[at]) & 255] ^ crc >> 8;
    *(int64_t *)(asset + CHECKSUM) = ~crc;
}

static void play(const void *asset, uint8_t *state_end, uint8_t *pose_end) {
    void *state = state_end - cs_state_size(asset);
    int bones = cs_bone_count(asset);
    double *pose = (double *)pose_end - 7 * bones;
    for (int bone = -1; bone <= bones; bone++)
        if (cs_bone_name(asset, bone)) dice += strlen(cs_bone_name(asset, bone));
    cs_setup setup;
    cs_default_setup(asset, &setup);
    if (cs_start(asset, state, &setup, 1)) return;
    double across = (double)roll(600) / 100.0 - 3.0;
    for (int number = 0; number < 100; number++) {
        double time = number / 30.0;
        cs_input input = {1 / 30.0, {across * time, 0.11 + 5.5 * time - 4.9 * time * time, 11 - 11 * time}, .may_handle = 1};
        cs_frame frame;
        cs_step(asset, state, &input, &frame);
        cs_pose(asset, state, pose, pose + 3 * bones);
    }
}

int main(int argc, char **argv) {
    static const int64_t ODD[] = {-1, 0, 1, 8, 22, 52, 1 << 20, 1L << 31, 1L << 61, INT64_MAX, INT64_MIN, 0x7FF0L << 48};
    long whole, counts[16] = {0};
    uint8_t *sound = read_file(argv[1], &whole), *end = fenced(whole), *state = fenced(1 << 22), *pose = fenced(1 << 22);
    /* Words that hold a small whole number are the sizes, offsets and indices. */
    long *indices = malloc(whole), found = 0;
    for (long word = 0; word < whole / 8; word++) {
        int64_t value = ((int64_t *)sound)[word];
        if (value >= -1 && value <= whole && (value || word < HEADER / 8)) indices[found++] = word;
    }
    for (int trial = 0; trial < atoi(argv[2]); trial++) {
        long size = roll(8) ? whole : roll(2) ? roll(whole) / 8 * 8 : roll(HEADER) / 8 * 8;
        uint8_t *asset = memcpy(end - size, sound, size);
        for (int harm = size == whole ? 1 + roll(3) : 0; harm; harm--) {
            int64_t *word = (int64_t *)asset + (roll(4) ? indices[roll(found)] : (long)roll(size / 8));
            int kind = roll(3);
            *word = kind == 0 ? ODD[roll(sizeof ODD / 8)] : kind == 1 ? *word + roll(17) - 8 : *word ^ 1L << roll(63);
        }
        bool changed = size < whole || memcmp(asset, sound, size), mended = size >= CHECKED_FROM && roll(3);
        if (mended) mend_checksum(asset, size);
        int32_t status = cs_check_asset(asset, size);
        if (status == CS_OK && changed && (!mended || size < whole)) return printf("Trial %d passed.\n", trial), 1;
        if (status == CS_OK) play(asset, state, pose);
        counts[status]++;
    }
    printf("%ld %ld %ld\n", counts[CS_OK], counts[CS_CUT_ASSET], counts[CS_GARBLED_ASSET]);
}
