#include "files/input.h"

#include "files/folder.h"
#include "files/packed.h"
#include "files/recording.h"
#include "files/saved.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum input_kind { INPUT_FOLDER, INPUT_SAVED, INPUT_RECORDING, INPUT_OTHER };

static enum input_kind kind_of(int descriptor, const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        return INPUT_FOLDER;
    char magic[sizeof SAVED_MAGIC - 1] = "";
    if (pread(descriptor, magic, sizeof magic, 0) != sizeof magic)
        return INPUT_OTHER;
    if (memcmp(magic, SAVED_MAGIC, sizeof magic) == 0)
        return INPUT_SAVED;
    return memcmp(magic, RECORDING_MAGIC, sizeof magic) == 0 || packed_has_magic(magic)
               ? INPUT_RECORDING
               : INPUT_OTHER;
}

static struct error *read_recordings(struct profile *profile, const char *path,
                                     enum input_kind kind, uint32_t run)
{
    struct folder folder;
    struct error *error = NULL;
    if (kind == INPUT_FOLDER)
        error = folder_open(&folder, path);
    else
        folder_open_file(&folder, path);
    if (!error)
        error = folder_read(&folder, NO_INDEX, profile, run);
    folder_close(&folder);
    return error;
}

struct error *input_read(struct profile *profile, const char *path, uint32_t first_run)
{
    struct stat status;
    int descriptor = stat(path, &status) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return error_from_errno("cannot read %s", path);
    enum input_kind kind = kind_of(descriptor, &status);
    struct error *error;
    if (kind == INPUT_FOLDER || kind == INPUT_RECORDING)
        error = read_recordings(profile, path, kind, first_run);
    else if (kind == INPUT_SAVED || !S_ISREG(status.st_mode))
        error = error_wrap(saved_read(profile, descriptor, first_run), "%s", path);
    else if (!status.st_size)
        error = error_new("%s: the file is empty; copy or record it again", path);
    else
        error = error_wrap(
            recording_read_file(descriptor, &(struct recording){ 0 }, profile, first_run), "%s",
            path);
    close(descriptor);
    return error;
}

bool input_is_profile(const char *path)
{
    struct stat status;
    /* To look into a pipe would be to take from it. */
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool known = kind_of(descriptor, &status) != INPUT_OTHER;
    close(descriptor);
    return known;
}
