#include "files/recording.h"
#include "support/exercise.h"

#include <string.h>

static bool odd_threads_live(uint32_t pid, uint32_t tid)
{
    return (pid ^ tid) & 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *aligned = memcpy(allocate(size, 1), data, size);
    struct recording recording = { .bytes = aligned,
                                   .size = size,
                                   .now_ns = size % 2 ? UINT32_MAX : 0,
                                   .thread_is_alive = odd_threads_live };
    struct profile *profile = profile_new(size % 3 ? DETAIL_THREADS : DETAIL_PROGRAMS);
    struct error *error = recording_parse(&recording, profile, 0);
    if (!error) {
        profile_add_run(profile, 0, &(struct run){ .program = recording.program });
        exercise_profile(profile);
    }
    error_free(error);
    profile_free(profile);
    free(aligned);
    return 0;
}
