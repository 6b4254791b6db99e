/* Builds a recording in memory, with figures that a test chooses. One tick is one ns. */
#ifndef AUDITPROF_TEST_SYNTHETIC_H
#define AUDITPROF_TEST_SYNTHETIC_H

#include "files/version1_records.h"

#include <stddef.h>

/* The header is the start of the buffer, which never moves. Free it with free(). It has one
   thread. */
struct rec_header *synthetic_new(const char *program, uint32_t pid, size_t capacity_bytes);

void *synthetic_at(struct rec_header *header, rec_offset offset);
rec_offset synthetic_allocate(struct rec_header *header, size_t bytes);
rec_offset synthetic_text(struct rec_header *header, const char *text);

/* Later contexts belong to this thread. */
struct v1_thread *synthetic_thread(struct rec_header *header, uint32_t tid);

rec_offset synthetic_object(struct rec_header *header, const char *path);
rec_offset synthetic_function(struct rec_header *header, const char *name, const char *library);

/* Called from the program at `return_address`. `parent` may be NULL. */
struct v1_context *synthetic_context(struct rec_header *header, const struct v1_context *parent,
                                     rec_offset function, uint64_t return_address);

/* Adds calls that each took `ticks`. They are nested in the parent, or at the top lengthen the
   thread. */
void synthetic_calls(struct rec_header *header, struct v1_context *context, uint32_t calls,
                     uint64_t ticks);

void synthetic_note(struct rec_header *header, enum rec_note_kind kind, const char *object,
                    const char *names);

/* Writes FOLDER/PID-START.rec, or aborts. */
void synthetic_write(const struct rec_header *header, const char *folder);

#endif
