#include "launcher/run_folder.h"

#include "files/folder.h"

#include <errno.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SETTLE_STEP_MS = 10, SETTLE_STEPS = 20, OPEN_FOLDERS = 8 };

static void make_with_parents(const char *path)
{
    char *partial = format_text("%s/", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0700);
        *slash = '/';
    }
    free(partial);
}

const char *run_place_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

struct error *run_place_find(struct run_place *place)
{
    const char *folder = getenv("AUDITPROF_OUTPUT");
    *place = (struct run_place){ .is_chosen = folder && *folder };
    if (place->is_chosen)
        make_with_parents(folder);
    else if (access("/dev/shm", W_OK) == 0)
        return folder_make_private(&place->path);
    else
        folder = run_place_temporary();
    place->path = realpath(folder, NULL);
    return place->path ? NULL : error_from_errno("cannot record in %s", folder);
}

struct error *run_folder_make(const struct run_place *place, char **path)
{
    *path = format_text("%s/" FOLDER_LAUNCH_PREFIX "XXXXXX", place->path);
    if (mkdtemp(*path))
        return NULL;
    struct error *error = error_from_errno("cannot record in %s", place->path);
    free(*path);
    *path = NULL;
    return error;
}

static bool has_live_file(const struct folder *folder)
{
    ARRAY_EACH (file, folder->files)
        if (file->is_live)
            return true;
    return false;
}

struct error *run_folder_settle(const char *path, enum run_folder_state *state)
{
    for (int step = 0;; step++) {
        struct folder folder;
        struct error *error = folder_open(&folder, path);
        *state = error || folder.files.count ? RUN_FOLDER_COMPLETE : RUN_FOLDER_EMPTY;
        if (*state == RUN_FOLDER_EMPTY && folder.shortages.count)
            *state = RUN_FOLDER_NO_ROOM;
        if (!error && has_live_file(&folder))
            *state = RUN_FOLDER_IN_USE;
        folder_close(&folder);
        if (*state != RUN_FOLDER_IN_USE || step == SETTLE_STEPS)
            return error;
        poll(NULL, 0, SETTLE_STEP_MS);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void run_folder_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
