/* An input is a whole file or, since mutations never keep a checksum, just its content. */
#include "files/saved.h"
#include "files/saved_layout.h"
#include "support/exercise.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct profile *profile = profile_new(size % 3 ? DETAIL_THREADS : DETAIL_PROGRAMS);
    bool whole_file =
        size >= strlen(SAVED_MAGIC) && !memcmp(data, SAVED_MAGIC, strlen(SAVED_MAGIC));
    struct error *error =
        whole_file ? saved_parse(profile, data, size, 0)
                   : saved_parse_content(profile, data, size, 1 + size % SAVED_VERSION, 0);
    if (!error)
        exercise_profile(profile);
    error_free(error);
    profile_free(profile);
    return 0;
}
