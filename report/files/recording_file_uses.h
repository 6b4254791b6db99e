/* Shares a context's figures among the files that its calls were for. */
#ifndef AUDITPROF_FILES_RECORDING_FILE_USES_H
#define AUDITPROF_FILES_RECORDING_FILE_USES_H

#include "files/recording_parser.h"

/* `whole` has the context's thread, site and figures, and its parent's site. `inside_ns` is the
   profiler's part of each duration. */
void parser_add_file_uses(struct parser *parser, rec_offset first, const struct breakdown *whole,
                          double inside_ns);

#endif
