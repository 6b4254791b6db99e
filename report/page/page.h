/* The HTML report: one file that holds its styles, its script and the profile as JSON. */
#ifndef AUDITPROF_PAGE_PAGE_H
#define AUDITPROF_PAGE_PAGE_H

#include "page/contents.h"

void page_write(FILE *stream, const struct contents *contents);

#endif
