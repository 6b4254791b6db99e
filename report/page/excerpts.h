/* The parts of source files that the page embeds: the lines that its instructions come from, and a
   few around them. Empty when zeroed. */
#ifndef AUDITPROF_PAGE_EXCERPTS_H
#define AUDITPROF_PAGE_EXCERPTS_H

#include "base/index_map.h"
#include "base/memory.h"
#include "base/string_pool.h"
#include "symbols/location.h"

#include <jansson.h>

struct excerpt {
    struct binary *binary;
    const char *path;
    ARRAY(unsigned) lines;
};

struct excerpts {
    ARRAY(struct excerpt) files;
    struct index_map by_path;
    struct string_pool paths;
};

/* Returns the index of the location's file; NO_INDEX if that line's text cannot be found. */
uint32_t excerpts_add(struct excerpts *excerpts, struct binary *binary,
                      const struct location *location);

/* Appends each file to a JSON array, and frees the excerpts. */
void excerpts_finish(struct excerpts *excerpts, json_t *files);

#endif
