/* A file that is mapped whole from the start and gets storage as it fills. It is known by its path
   alone: a descriptor would be one more than the program expects. Pages with no storage are
   PROT_NONE, since leak checkers and garbage collectors read all that is readable. */
#ifndef AUDITPROF_STORE_FILE_H
#define AUDITPROF_STORE_FILE_H

#include "base/compiler.h"

struct mapped_file {
    char *start;
    size_t mapped_bytes;
    size_t usable_bytes; /* have storage, and may be touched */
    size_t file_bytes;   /* at least */
    uint64_t inode;
    char *path;
    bool is_locked; /* as in struct rec_header */
};

enum { FILE_NAME_BYTES = 48 };

void file_name(char name[FILE_NAME_BYTES], const char *prefix, uint32_t pid, uint64_t unix_ns);
/* Whether a process holds the lock on this recording. */
bool file_is_in_use(int fd);

/* In the output folder, with storage behind its first bytes. Returns -errno on failure, and -ENOSPC
   for any lack of room. */
long file_create(struct mapped_file *file, const char *name, size_t mapped_bytes,
                 size_t first_bytes);
void file_remove(const struct mapped_file *file);

/* The rest is for one thread at a time. */

/* Takes no storage. Returns -errno if it did not get all the way. */
long file_lengthen(struct mapped_file *file, size_t bytes);
/* Makes as many as it can of the first `bytes` usable, in whole pages. */
void file_reserve(struct mapped_file *file, size_t bytes);
/* The same for pages that another process has reserved, and may be writing to. */
bool file_open_up(struct mapped_file *file, size_t bytes);
/* Moves `fresh`, which is no larger, to where `file` is mapped. On failure it removes `fresh`. */
bool file_replace(struct mapped_file *file, struct mapped_file *fresh);
/* Lets go of the file, and leaves private zeros where it was usable. */
void file_leave_zeros(struct mapped_file *file);
void file_unmap_from(struct mapped_file *file, size_t bytes);

#endif
