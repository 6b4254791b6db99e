/* The sampled threads and their processes, followed through fork, exec and exit. */
#ifndef AUDITPROF_SAMPLER_TASKS_H
#define AUDITPROF_SAMPLER_TASKS_H

#include "sampler/space.h"

enum { TASK_NAME_BYTES = 16 };

/* A process from a fork or an exec to the next exec, or to its end. */
struct image {
    uint32_t pid;
    uint64_t start_unix_ns, end_unix_ns;
    bool is_forked;
    bool has_exited;    /* rather than executed another program */
    bool was_restarted; /* the same program was executed in its place */
    struct space space; /* freed with its last thread, but for `program` */
    struct image *before_exec;
    uint32_t task_count;
    uint32_t sampled_count, shared_thread; /* for the caller */
};

struct task {
    uint32_t tid; /* first, as the key */
    char name[TASK_NAME_BYTES];
    struct image *image;
    uint32_t sampled_thread; /* for the caller; NO_INDEX at first */
};

struct tasks {
    struct htab *by_tid;
    ARRAY(struct image *) images;
    struct code_files files;
};

void tasks_init(struct tasks *tasks);
void tasks_free(struct tasks *tasks);

/* Returns the task that the event is about; NULL if it has ended, or its beginning was missed. */
struct task *tasks_follow(struct tasks *tasks, const struct event *event);

#endif
