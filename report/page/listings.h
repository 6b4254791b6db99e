/* The hot functions' code as the page's data. */
#ifndef AUDITPROF_PAGE_LISTINGS_H
#define AUDITPROF_PAGE_LISTINGS_H

#include "cli/request.h"
#include "page/page.h"

/* Appends to page->listings, and with `with_source` to page->files. */
void listings_embed(struct request *request, const struct page *page, bool with_source);

#endif
