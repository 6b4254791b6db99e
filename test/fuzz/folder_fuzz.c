/* An input is a recording or a pack, which is listed, put into runs and read as in a folder. */
#include "files/folder.h"
#include "support/exercise.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("input", 0);
    if (write(descriptor, data, size) != (ssize_t)size)
        abort();
    char *path = format_text("/proc/self/fd/%d", descriptor);
    struct profile *profile = profile_new(DETAIL_PROGRAMS);
    struct folder folder;
    folder_open_file(&folder, path);
    struct error *error = folder_read(&folder, NO_INDEX, profile, 0);
    if (!error)
        exercise_profile(profile);
    error_free(error);
    folder_close(&folder);
    profile_free(profile);
    free(path);
    close(descriptor);
    return 0;
}
