/* A processor profile while it is being built. "Counted" contexts are the source's, and "nodes" are
   the new profile's. */
#ifndef AUDITPROF_CPU_BUILDER_H
#define AUDITPROF_CPU_BUILDER_H

#include "profile/profile.h"

/* Time that samples found in one node's own code. */
struct sighting {
    uint32_t node; /* NO_INDEX for the profiler's code */
    uint32_t thread;
    uint32_t owner; /* the innermost timed call that was in progress, or NO_INDEX */
    const struct place *place;
    uint64_t ns;
};

/* A node for which samples showed a counted context's call in progress. */
struct appearance {
    uint32_t context, node;
};

struct builder {
    const struct profile *source;
    struct profile *profile;
    ARRAY(struct sighting) sightings;
    ARRAY(struct appearance) appearances;
    uint64_t *owned_ns; /* for each counted context, the sum of its sightings */
    uint32_t *homes;    /* for each counted context, the node that has its latencies */
    /* From a thread, an owner and a function to an item of `only_nodes`. That is NO_INDEX if the
       function was seen there under several callers. */
    struct index_map callers;
    ARRAY(uint32_t) only_nodes;
    struct index_map functions, sites, nodes, lines;
    uint32_t loader; /* the object that "(loading)" belongs to, or NO_INDEX until it is needed */
};

/* `ns` times `part` over `whole`; all of it if the part is the whole. */
static inline uint64_t part_of(uint64_t ns, uint64_t part, uint64_t whole)
{
    return part >= whole ? ns : saturating_round((double)ns * (double)part / (double)whole);
}

struct builder builder_begin(const struct profile *source);

/* Frees all but the profile. */
struct profile *builder_release(struct builder *builder);
/* The same, after working out the totals. */
struct profile *builder_finish(struct builder *builder);

/* NO_INDEX if there is none. */
uint32_t builder_find_function(const struct builder *builder, const char *mangled,
                               const char *library);

/* Each of these finds an item, or adds it. */
uint32_t builder_function(struct builder *builder, const struct site_source *names,
                          uint32_t object);
uint32_t builder_node(struct builder *builder, uint32_t thread, uint32_t parent, uint32_t site);

/* The node for a function that nobody counted, called by `parent` from `call`, which may be NULL.
 */
uint32_t builder_sampled_node(struct builder *builder, uint32_t thread, uint32_t parent,
                              const struct place *call, uint32_t function);

/* Whether the place is main, named or not, or another function that libc's start-up code at `node`
   calls. The frames above it are the same in every program. */
bool builder_begins_program(const struct builder *builder, uint32_t node,
                            const struct place *place);

/* A node at the top for time that is in no function. `object` may be NO_INDEX. */
uint32_t builder_named_node(struct builder *builder, uint32_t thread, const char *name,
                            const char *short_name, uint32_t object);
uint32_t builder_loading_node(struct builder *builder, uint32_t thread);

/* The node's sibling that holds its time at one source line; the node itself if there is none. */
uint32_t builder_line_node(struct builder *builder, uint32_t node, const struct site_source *line);

void builder_add_time(struct builder *builder, uint32_t node, uint64_t ns, bool is_estimate);

#endif
