/* The page's options, and its making from a report. */
#ifndef AUDITPROF_PAGE_SHOW_H
#define AUDITPROF_PAGE_SHOW_H

#include "gate/gate.h"
#include "query/option.h"
#include "query/view.h"

enum { PAGE_NEEDS = NEED_SITES | WANT_THREADS };

struct page_options {
    bool no_source, no_code;
};

extern const struct option_group page_options;

/* What --html chooses. page_show stands in for both a view and a writer. */
extern const struct format page_format;

/* `gate` has judged the report, or is NULL. */
struct error *page_show(const struct page_options *options, struct report *report,
                        const struct gate *gate);

#endif
