/* All the runs of one launch: warm-ups, repeats, and those of the baseline command. The series ends
   at the first run that fails or is interrupted. */
#ifndef AUDITPROF_LAUNCHER_SERIES_H
#define AUDITPROF_LAUNCHER_SERIES_H

#include "launcher/command.h"
#include "launcher/replay.h"
#include "launcher/run_folder.h"
#include "launcher/settings.h"
#include "launcher/signals.h"

#include "cli/job.h"

struct side {
    const struct command *command; /* NULL if the side is not used */
    const char *name;              /* for progress; NULL if it is the only side */
    struct profile *profile;       /* owned; gets the runs. NULL if nobody needs them */
};

struct series {
    /* The caller sets these. */
    const struct settings *settings;
    struct job *job;
    const struct held_signals *signals;
    struct side current, baseline;

    /* How the launcher should end: as a shell would give it, and by which signal if any. */
    int status;
    int death_signal;
    int interrupt;    /* a signal that asked the latest run to end, or 0 */
    bool unrecorded;  /* a run left no recording */
    bool lacked_room; /* and this is why */

    struct plan_server plan_server;
    struct run_place place;
    struct replay input;
    char *folder;           /* the latest run's, while it is the launcher's to delete */
    struct profile *record; /* of the latest run: see files/launch_record.h */
};

struct error *series_run(struct series *series);

/* Puts the latest run's record into its folder, which is going to stay. */
void series_keep_record(const struct series *series);

/* Deletes the latest run's recordings. Those of earlier runs went when the next one began. */
void series_discard_recordings(struct series *series);

void series_free(struct series *series);

#endif
