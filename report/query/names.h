/* Gives a profile the names that the binaries and the demangler know. */
#ifndef AUDITPROF_QUERY_NAMES_H
#define AUDITPROF_QUERY_NAMES_H

#include "formats/table.h"
#include "profile/profile.h"
#include "query/query.h"
#include "symbols/call_site.h"

/* Zero it and set `query`. */
struct names {
    const struct query *query;
    struct finder *finder; /* NULL until a binary is needed */
    bool is_offline;       /* as in struct search_paths */
};

/* Demangles the profile's names, unless the query says not to. */
void names_demangle(const struct names *names, struct profile *profile);

/* The same, after finding the source of every site and place; this reads the binaries. */
void names_resolve(struct names *names, struct profile *profile);

/* Only the part of that which names the locks. */
void names_resolve_locks(struct names *names, struct profile *profile);

/* As names_resolve, but only for what the rows of a processor profile show: the places, or without
   those the sites around the longest gaps. */
void names_resolve_cpu(struct names *names, struct profile *profile);

/* A name that is not in the profile, as the query wants it shown: text to free. */
char *names_spell(const struct names *names, const char *mangled, bool shortened);

struct binary *names_binary(struct names *names, const struct profile *profile, uint32_t object);

/* NULL for a site with no code behind it. */
const struct call_site *names_call_site(struct names *names, const struct profile *profile,
                                        const struct site *site);

/* Sentences on files that were missing or did not match. Returns NULL past the last. */
const char *names_notice(const struct names *names, size_t index);

/* Leaves in the notice about stripped programs those whose code the table names by address. */
void names_narrow_stripped_notice(struct names *names, const struct table *table);

/* The sentence for a report that says itself which of its files are stripped, in place of a notice.
   Returns text to free, or NULL for no files. */
char *names_take_stripped_hint(struct names *names, const char *const *file_names, size_t count);

void names_free(struct names *names);

#endif
