/* One number, its frame, for each function that the page names, from whichever profile. */
#ifndef AUDITPROF_PAGE_CATALOG_H
#define AUDITPROF_PAGE_CATALOG_H

#include "profile/tree.h"

#include <stdio.h>

struct catalog_entry {
    const char *mangled, *name, *short_name, *library; /* these must outlive the catalog */
};

struct catalog {
    const struct profile *counted;
    ARRAY(struct catalog_entry) entries;
    struct index_map by_name;
    struct string_pool keys;
};

/* A function of `counted` has its index as its frame, so static namesakes stay apart. */
struct catalog *catalog_new(const struct profile *counted);

/* Each of these finds a frame, or adds it. */
uint32_t catalog_function(struct catalog *catalog, const struct profile *profile,
                          uint32_t function);
uint32_t catalog_caller(struct catalog *catalog, const struct site_source *source);
uint32_t catalog_node(struct catalog *catalog, const struct profile *profile,
                      const struct tree_node *node);

/* NO_INDEX if there is none. */
uint32_t catalog_find(struct catalog *catalog, const char *mangled, const char *library);

/* As a JSON array. */
void catalog_write(FILE *stream, const struct catalog *catalog);

void catalog_free(struct catalog *catalog);

#endif
