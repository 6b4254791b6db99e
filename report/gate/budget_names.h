/* The functions that a row of a budget may name: those that ran, and all that were loaded. */
#ifndef AUDITPROF_GATE_BUDGET_NAMES_H
#define AUDITPROF_GATE_BUDGET_NAMES_H

#include "gate/tallies.h"
#include "query/names.h"

enum spelling { AS_RECORDED, STABLE, DEMANGLED, WITHOUT_PARAMETERS, SPELLINGS };

struct candidate {
    const char *names[SPELLINGS]; /* interned, so repeats are equal pointers */
    const char *library;
    uint32_t tally;   /* of one that ran */
    bool is_exported; /* of one that was loaded */
};

struct candidates {
    struct candidate *items;
    size_t count, capacity;
};

/* Set `tallies` and `binaries`, and zero the rest. */
struct budget_names {
    const struct tallies *tallies;
    struct names *binaries;
    struct candidates ran, gaps, loaded;
    const char *unread_object; /* one whose functions could not be listed; or NULL */
    bool has_read_loaded;
    struct string_pool strings;
};

/* Fills `ran`, and `gaps` with the functions that may have been called without being counted. */
void budget_names_list(struct budget_names *names);

/* Adds to `loaded`, and returns how many functions the binary has. Needs neither `tallies` nor
   `binaries`. */
size_t budget_names_add_loaded(struct budget_names *names, struct binary *binary,
                               const char *library);

/* Whether a row picks the function, as pattern_picks_functions means it. */
bool budget_names_row_picks(struct budget_names *names, const char *row_symbol,
                            const struct function *function);

/* Reads the binaries when it is first called. */
const struct candidates *budget_names_loaded(struct budget_names *names);

void budget_names_free(struct budget_names *names);

enum pattern_kind { PATTERN_NAME, PATTERN_GLOB, PATTERN_LIST };

struct pattern {
    enum pattern_kind kind;
    const char *text, *stable, *library; /* interned */
};

struct pattern pattern_of(struct budget_names *names, const char *symbol, const char *library);
bool pattern_matches_name(const struct pattern *pattern, const struct candidate *candidate);

/* Whether it asks for certain functions to be counted. A group, or * alone, takes those that are.
 */
bool pattern_picks_functions(const struct pattern *pattern);

/* Its library too. */
bool pattern_matches(const struct pattern *pattern, const struct candidate *candidate);

#endif
