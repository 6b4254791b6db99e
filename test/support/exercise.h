#ifndef AUDITPROF_TEST_EXERCISE_H
#define AUDITPROF_TEST_EXERCISE_H

#include "profile/profile.h"

/* Puts a profile through the views, and through saving, merging and subtracting. Aborts if a view
   loses calls or self time, or if saving changes a report. */
void exercise_profile(struct profile *profile);

#endif
