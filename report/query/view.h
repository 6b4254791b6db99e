/* A view turns a loaded profile into a result, and hands that to the sink. */
#ifndef AUDITPROF_QUERY_VIEW_H
#define AUDITPROF_QUERY_VIEW_H

#include "query/load.h"
#include "query/names.h"
#include "query/sink.h"

/* What a view works with. */
struct report {
    const struct query *query;
    struct profile *profile; /* owned; NULL if nothing was needed */
    struct source source;
    struct names names;
    struct sink sink;
};

struct view {
    unsigned needs;   /* of enum profile_need */
    unsigned keys;    /* those of enum row_key that --by may give; it then needs what they do */
    bool fixed_order; /* it refuses --sort */
    bool is_live;     /* it takes its own readings, and leaves the last in report->profile */
    /* Refuses other options that make no sense with it. May be NULL. */
    struct error *(*check)(const struct query *query);
    struct error *(*show)(struct report *report);
};

/* A table for a view of the report's profile to fill. */
static inline struct table report_table(const struct report *report)
{
    return (struct table){ .profile = report->profile };
}

#endif
