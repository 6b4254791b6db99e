/* What perf_event_open reports of a process and its descendants, in order of time. The clock is the
   kernel's own timer, so no hardware counter is needed, and the program notices nothing. */
#ifndef AUDITPROF_SAMPLER_EVENTS_H
#define AUDITPROF_SAMPLER_EVENTS_H

#include "sampler/registers.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum event_kind {
    EVENT_SAMPLE,
    EVENT_MAP,
    EVENT_FORK,
    EVENT_EXEC,
    EVENT_NAME,
    EVENT_EXIT,
    EVENT_LOSS
};

struct event_sample {
    bool in_kernel;
    struct registers registers; /* the program's, also while it is in the kernel */
    const uint8_t *stack;       /* a copy, from the stack pointer up */
    size_t stack_bytes;
};

/* Memory that became executable. */
struct event_map {
    uint64_t start, bytes, offset;
    const char *path;        /* NULL if there is no file */
    const uint8_t *build_id; /* old kernels give the inode instead */
    size_t build_id_bytes;
    uint64_t inode;
    uint32_t protection;
};

struct event {
    enum event_kind kind;
    uint32_t pid, tid;
    uint64_t unix_ns;
    union {
        struct event_sample sample;
        struct event_map map;
        uint32_t parent_tid;   /* of a fork, which may make a thread or a process */
        const char *name;      /* the thread's, after an exec too */
        uint64_t lost_samples; /* of any thread, since a ring was full */
    };
};

struct events;

/* Reporting begins when the process next calls exec. NULL if the kernel refuses. */
struct events *events_open(pid_t pid, uint64_t period_ns);
void events_close(struct events *events);

/* No more events follow those that are waiting. */
void events_disable(const struct events *events);

/* If not, time that the program spends in the kernel has no samples. */
bool events_include_kernel(const struct events *events);

/* Becomes readable when some events have gathered. */
int events_descriptor(const struct events *events);

/* Returns false if none is waiting. What it points to lasts until the next call. */
bool events_next(struct events *events, struct event *event);

#endif
