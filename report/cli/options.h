/* All that the command line says about a report. Zero it before parsing. */
#ifndef AUDITPROF_CLI_OPTIONS_H
#define AUDITPROF_CLI_OPTIONS_H

#include "cli/keep.h"
#include "gate/options.h"
#include "page/show.h"

struct options {
    struct query query;
    struct gate_options gate;
    struct page_options page;
    struct keep_options keep;
};

#endif
