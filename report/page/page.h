/* The HTML report: one file that holds its styles, its script and the profile as JSON.
   page/script/report.js describes that data. */
#ifndef AUDITPROF_PAGE_PAGE_H
#define AUDITPROF_PAGE_PAGE_H

#include "formats/frames.h"
#include "gate/verdict.h"

#include <jansson.h>

struct page {
    const struct profile *profile; /* with resolved sites */
    const bool *selected;          /* a flag for each site */
    const struct frames *frames;
    const struct verdict *verdict; /* or NULL */
    /* JSON arrays, which page_write frees. */
    json_t *notices, *listings, *files;
};

void page_write(FILE *stream, const struct page *page);

#endif
