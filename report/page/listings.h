/* The hot functions' code as the page's data. */
#ifndef AUDITPROF_PAGE_LISTINGS_H
#define AUDITPROF_PAGE_LISTINGS_H

#include "page/contents.h"
#include "query/names.h"

/* Appends to contents->listings, and with `with_source` to its files and names. */
void listings_embed(struct names *names, const struct contents *contents, bool with_source);

#endif
