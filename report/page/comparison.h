/* The gate's verdict, with the words and the table of the text report. */
#ifndef AUDITPROF_PAGE_COMPARISON_H
#define AUDITPROF_PAGE_COMPARISON_H

#include "page/contents.h"

/* null if there is no verdict. */
json_t *comparison_json(const struct contents *contents);

#endif
