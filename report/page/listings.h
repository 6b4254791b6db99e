/* The hot functions' code as the page's data. */
#ifndef AUDITPROF_PAGE_LISTINGS_H
#define AUDITPROF_PAGE_LISTINGS_H

#include "page/page.h"
#include "query/names.h"

/* Appends to page->listings, and with `with_source` to page->files. */
void listings_embed(struct names *names, const struct page *page, bool with_source);

#endif
