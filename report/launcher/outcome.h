/* What becomes of a finished series: the saved file, the report, and the recordings. */
#ifndef AUDITPROF_LAUNCHER_OUTCOME_H
#define AUDITPROF_LAUNCHER_OUTCOME_H

#include "launcher/series.h"

/* Finds a file that cannot be written before any time is spent on the command. */
struct error *outcome_check_paths(const struct settings *settings);

/* Whether anything will be made of the runs. */
bool outcome_needs_profile(const struct settings *settings);

/* Moves the profiles to the job. The functions below need that done. */
void outcome_take_profiles(struct series *series);

struct error *outcome_save(struct series *series);
struct error *outcome_report(struct series *series);

/* After a failure to save or report: keeps the runs somewhere else, and says where. */
void outcome_rescue(struct series *series);

#endif
