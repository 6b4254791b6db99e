/* The slow calls, for the time line. */
#ifndef AUDITPROF_PAGE_TIMELINE_H
#define AUDITPROF_PAGE_TIMELINE_H

#include "page/contents.h"

/* Writes a JSON object: Timeline in script/types.d.ts. */
void timeline_write(FILE *stream, const struct contents *contents);

#endif
