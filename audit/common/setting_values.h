/* The values of AUDITPROF_MODE and AUDITPROF_MAX_MB, which the launcher's options share. Each
   returns NULL for a good value, and otherwise what is wrong with it. Freestanding. */
#ifndef AUDITPROF_COMMON_SETTING_VALUES_H
#define AUDITPROF_COMMON_SETTING_VALUES_H

#include "recording.h"

const char *setting_parse_mode(const char *text, enum rec_mode *mode);
const char *setting_parse_megabytes(const char *text, unsigned *megabytes);

/* Lists functions to count however they are called. The launcher puts a budget's there. */
#define SETTING_EVERY_ROUTE "AUDITPROF_EVERY_ROUTE"

#endif
