/* Gives every run of a series the same standard input. Otherwise the first run would use it up,
   and the others would look fast. A file is rewound. A pipe or socket is copied to a temporary
   file as it is read, and each run is fed from that. Terminals and devices are left alone. */
#ifndef AUDITPROF_LAUNCHER_REPLAY_H
#define AUDITPROF_LAUNCHER_REPLAY_H

#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct replay {
    off_t file_start; /* -1 unless the input is a file */
    FILE *copy;       /* NULL unless it is a stream */
    off_t copied_bytes;
    off_t fed_bytes; /* to the current run */
    bool ended;      /* the copy is complete */
    int feed;        /* the write end of the current run's pipe, or -1 */
    int failure;     /* errno, once a run was denied part of its input */
};

/* With one run there is nothing to replay. Returns false with errno set. */
bool replay_open(struct replay *replay, bool several_runs);
void replay_close(struct replay *replay);

/* Returns the descriptor to be the run's standard input, or -1 with errno set. The caller closes
   it unless it is STDIN_FILENO. */
int replay_begin_run(struct replay *replay);
void replay_end_run(struct replay *replay);

/* What to wait for before calling replay_step; the descriptor is -1 if there is nothing. */
struct pollfd replay_awaited(const struct replay *replay);
void replay_step(struct replay *replay);

#endif
