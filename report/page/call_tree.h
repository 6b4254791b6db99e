/* The top-down tree. Its shape is written apart from each context's figures, so that the script can
   sum those of the threads that the filter chooses. */
#ifndef AUDITPROF_PAGE_CALL_TREE_H
#define AUDITPROF_PAGE_CALL_TREE_H

#include "page/contents.h"

/* Writes the members "sites", "nodes", "contexts" and "processorTree", each after a comma. */
void call_tree_write(FILE *stream, const struct contents *contents);

#endif
