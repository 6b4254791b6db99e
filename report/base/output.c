#include "base/output.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
    int folder_length = (int)(text_file_name(output->path) - output->path);
    char *path = format_text("%.*s.auditprof-XXXXXX", folder_length, output->path);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        free(path);
        return NULL;
    }
    output->temporary_path = path;
    fchmod(descriptor, mode);
    return fdopen(descriptor, "w");
}

/* Such as /dev/stdout while that is redirected to a file, which is not ours to replace. */
static bool names_a_descriptor(const char *path)
{
    return text_starts_with(path, "/dev/std") || text_starts_with(path, "/dev/fd/") ||
           text_starts_with(path, "/proc/");
}

struct error *output_open(struct output *output, const char *path, FILE *standard_stream)
{
    *output = (struct output){ 0 };
    if (!path || strcmp(path, "-") == 0) {
        output->stream = standard_stream;
        return NULL;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    /* A symbolic link stays, and its target is replaced. */
    output->path = exists ? realpath(path, NULL) : NULL;
    if (!output->path)
        output->path = format_text("%s", path);

    if (exists && (!S_ISREG(status.st_mode) || names_a_descriptor(path)))
        output->stream = fopen(path, "ae");
    else if (!exists || access(path, W_OK) == 0)
        output->stream = open_temporary(output, exists ? status.st_mode & 0777 : new_file_mode());
    return output->stream ? NULL : output_close(output, error_from_errno("cannot write %s", path));
}

static bool flush(const struct output *output)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return false;
    return !output->temporary_path || fsync(fileno(output->stream)) == 0 || errno == EINVAL;
}

struct error *output_close(struct output *output, struct error *error)
{
    const char *name = output->path ? output->path : "the output";
    if (output->stream && !flush(output) && !error)
        error = error_from_errno("cannot write %s", name);
    if (output->stream && output->path && fclose(output->stream) != 0 && !error)
        error = error_from_errno("cannot write %s", name);
    if (output->temporary_path) {
        if (!error && rename(output->temporary_path, output->path) != 0)
            error = error_from_errno("cannot write %s", name);
        if (error)
            unlink(output->temporary_path);
    }
    free(output->path);
    free(output->temporary_path);
    *output = (struct output){ 0 };
    return error;
}

bool output_replaces(const char *path, const char *other)
{
    struct stat ours, theirs;
    if (!path || !other)
        return false;
    if (stat(path, &ours) != 0)
        return strcmp(path, other) == 0;
    return S_ISREG(ours.st_mode) && stat(other, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}
