/* The process's recording: a shared mapping of a file that grows. Signal-safe after store_open. */
#ifndef AUDITPROF_STORE_STORE_H
#define AUDITPROF_STORE_STORE_H

#include "store/header.h"

/* What every file of the process says about itself. The texts may be NULL. */
struct store_description {
    enum rec_mode mode;
    enum rec_engine engine;
    size_t limit_bytes; /* 0 for the default */
    const char *program, *include, *exclude, *from, *planned;
};

/* Remembers a record, and forgets it when a forked child starts a file of its own. */
struct store_link {
    rec_offset offset;
    uint32_t file_number;
};

enum store_need {
    STORE_PATH,      /* given up first, at three quarters of the limit */
    STORE_DETAIL,    /* histograms, frames and the like */
    STORE_FOLDED,    /* keeps times; may use half of the room that is held back */
    STORE_ESSENTIAL, /* keeps counts exact; may use all of it */
};

/* Returns false after a warning, or for lack of room. `folder_open` comes first. */
bool store_open(const struct store_description *description);
/* Removes the file, before a restart that will make another. */
void store_discard(void);
/* In a forked child: starts a new file, or else keeps writing to the parent's. The new file has
   another address, and the parent's records become private zeros, which take a late write without
   harm. But if the fork came from a signal handler that interrupted the slow path, the new file is
   a copy at the same address, so that pointers and offsets stay valid. */
void store_fork(bool recorder_was_interrupted);

/* Zeroed. A multiple of a cache line gets lines of its own. NULL when there is no room. */
void *store_allocate(size_t bytes, enum store_need need);
/* 0 for NULL, or when there is no room. */
rec_offset store_text(const char *text, enum store_need need);

/* Whether an object or function can be read: another process that shares the file may have mapped
   more of it. False for 0. */
bool store_is_mapped(rec_offset offset);

rec_offset store_recall(const struct store_link *link);
void store_remember(struct store_link *link, rec_offset offset);

static inline void *store_at(rec_offset offset)
{
    return (char *)store_header + offset;
}

static inline rec_offset store_offset(const void *record)
{
    return (const char *)record - (const char *)store_header;
}

#endif
