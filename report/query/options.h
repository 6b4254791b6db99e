/* The options that fill a struct query, apart from those that choose its view. */
#ifndef AUDITPROF_QUERY_OPTIONS_H
#define AUDITPROF_QUERY_OPTIONS_H

#include "query/option.h"

extern const struct option_group query_options, format_options;

#endif
