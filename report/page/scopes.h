/* The choices of the page's filter, each with its table of functions. Scopes nest: everything,
   programs, processes, threads. A level with one member is left out. */
#ifndef AUDITPROF_PAGE_SCOPES_H
#define AUDITPROF_PAGE_SCOPES_H

#include "page/contents.h"

/* As a JSON array. */
void scopes_write(FILE *stream, const struct contents *contents);

#endif
