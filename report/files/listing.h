/* What a folder holds, without reading any recording's calls. */
#ifndef AUDITPROF_FILES_LISTING_H
#define AUDITPROF_FILES_LISTING_H

#include "base/error.h"
#include "base/memory.h"
#include "base/string_pool.h"
#include "common/recording.h"

#include <fcntl.h>

#define FOLDER_LAUNCH_PREFIX "launch-"

/* A pipe under a recording's name must not block. */
enum { FOLDER_OPEN_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK };

/* One recording. Texts belong to the folder. */
struct folder_file {
    const char *name;         /* of its own file or its pack, relative to the folder */
    uint32_t pack_offset;     /* 0 if it has a file of its own */
    struct rec_header header; /* zeroed if the file is not one that we can read */
    const char *program;      /* a path, or "" */
    uint64_t stored_bytes;
    uint64_t start_unix_ns; /* of a damaged file, when it was last written */
    uint32_t first_launch, launch_count;
    uint32_t run;
    bool follows_exec; /* an earlier file is of the same process */
    bool is_live;      /* a process may still write to it */
};

struct packed_place {
    const char *name;
    uint32_t offset;
};

/* A rec_launch. */
struct folder_launch {
    const char *path;
    uint32_t unrecorded; /* how many of the requests no recording answers */
    uint32_t pid;
    uint64_t unix_ns;
};

/* A mark that programs went unrecorded for lack of room. */
struct folder_shortage {
    const char *name;
    uint64_t unix_ns; /* of the latest */
    uint32_t run;     /* the last to begin before that; NO_INDEX if none did */
};

struct folder {
    char *path;
    bool is_whole;                   /* or else just one of its files is listed */
    ARRAY(struct folder_file) files; /* by starting time */
    ARRAY(struct folder_launch) launches;
    ARRAY(struct folder_shortage) shortages;
    size_t unready_count; /* of files left out because they were never set up */
    uint32_t run_count;   /* runs are numbered by starting time */
    struct string_pool strings;
    struct packed_index *packed; /* kept up to date even through a const folder */
};

/* An empty listing. */
struct folder listing_new(const char *path);

/* Lists the folder and its FOLDER_LAUNCH_PREFIX subfolders. A missing folder is empty. */
struct error *listing_add_all(struct folder *folder);
/* Lists one recording or pack. */
void listing_add_file(struct folder *folder, const char *name);

/* The Nth copy of a recording in the folder's packs, or NULL. A recording may move into a pack at
   any moment, so set `look_again` once its own file has gone. A process that was killed as it
   packed leaves a second copy. Valid until the next call. */
const struct packed_place *listing_find_packed(const struct folder *folder,
                                               const struct folder_file *file, uint32_t n,
                                               bool look_again);

/* Text to free. */
static inline char *folder_path_of(const struct folder *folder, const char *name)
{
    return format_text("%s/%s", folder->path, name);
}

/* For reading its packs. */
struct packed_bases *listing_bases(const struct folder *folder);

void listing_free(struct folder *folder);

#endif
