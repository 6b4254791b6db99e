/* A call tree as a table, in depth-first order. */
#ifndef AUDITPROF_VIEWS_TREE_TABLE_H
#define AUDITPROF_VIEWS_TREE_TABLE_H

#include "formats/table.h"
#include "profile/tree.h"

/* Fills a table that has no columns yet with the heaviest `node_limit` nodes. A row stands for each
   group of siblings that is left out, so that the figures still add up. */
void tree_table_fill(struct table *table, const struct profile *profile, const struct tree *tree,
                     size_t node_limit);

#endif
