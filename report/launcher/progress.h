/* Shows how far a series has come, if stderr is the terminal of a job in the foreground. */
#ifndef AUDITPROF_LAUNCHER_PROGRESS_H
#define AUDITPROF_LAUNCHER_PROGRESS_H

#include <stdint.h>

struct progress {
    uint64_t warmups, repeats; /* `repeats` is 0 if it is not known */
    uint64_t rounds_done;      /* warm-ups included */
    uint64_t began_ns;         /* by clock_now_ns */
};

/* `side` names the command about to run, or is NULL if there is only one. */
void progress_show(const struct progress *progress, const char *side);
void progress_hide(void);

#endif
