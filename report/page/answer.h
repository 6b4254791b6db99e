/* What the default text report says of the whole run: its cost, and which waits held it up. */
#ifndef AUDITPROF_PAGE_ANSWER_H
#define AUDITPROF_PAGE_ANSWER_H

#include "page/contents.h"

/* null where that report is the table of calls. */
json_t *answer_json(const struct contents *contents);

#endif
