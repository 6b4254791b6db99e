#include "base/workers.h"

#include "base/memory.h"

#include <errno.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORKERS = 8 };

struct progress {
    size_t next;
    bool is_done[];
};

static void work(struct progress *progress, size_t count, worker_job *job, void *context)
{
    for (size_t i; (i = __atomic_fetch_add(&progress->next, 1, __ATOMIC_RELAXED)) < count;) {
        struct error *error = job(context, i);
        progress->is_done[i] = !error;
        error_free(error);
    }
}

struct error *workers_run(size_t count, worker_job *job, void *context)
{
    size_t bytes = sizeof(struct progress) + count * sizeof(bool);
    struct progress *progress = allocate_shared(bytes);
    cpu_set_t allowed;
    size_t processors = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    pid_t others[MAX_WORKERS - 1];
    size_t started = 0;
    for (; started + 1 < processors && started + 1 < count && started < LENGTH_OF(others);
         started++) {
        if ((others[started] = fork()) == 0) {
            work(progress, count, job, context);
            _exit(0);
        }
    }
    work(progress, count, job, context);
    for (size_t i = 0; i < started; i++)
        if (others[i] > 0)
            TEMP_FAILURE_RETRY(waitpid(others[i], NULL, 0));

    struct error *error = NULL;
    for (size_t i = 0; i < count && !error; i++)
        error = progress->is_done[i] ? NULL : job(context, i);
    free_shared(progress, bytes);
    return error;
}
