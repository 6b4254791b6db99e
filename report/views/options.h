/* The options that choose a view, and those of single views. They fill a struct query. */
#ifndef AUDITPROF_VIEWS_OPTIONS_H
#define AUDITPROF_VIEWS_OPTIONS_H

#include "query/option.h"

extern const struct option_group view_options;

#endif
