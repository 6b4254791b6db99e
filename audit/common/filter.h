/* The filter language of AUDITPROF_INCLUDE, _EXCLUDE and _FROM, which the reporter's options share:
   comma-separated items, each GLOB, GLOB@LIBRARY_GLOB or a group such as :io. Globs have *, ?,
   [a-z], [!a-z] and backslash escapes. Freestanding and signal-safe. */
#ifndef AUDITPROF_COMMON_FILTER_H
#define AUDITPROF_COMMON_FILTER_H

#include <stdbool.h>
#include <stddef.h>

/* Returns NULL for a good list, and otherwise what is wrong with it. */
const char *filter_problem(const char *list);

/* `library` is a path, or NULL for "any library". A library glob with no slash is compared with the
   file name, and also matches up to a dot: libm and libm.so match libm.so.6. */
bool filter_matches(const char *list, const char *symbol, const char *library);

/* For lists of library globs alone. */
bool filter_matches_library(const char *list, const char *library);

/* Whether any item has an @LIBRARY part. */
bool filter_names_libraries(const char *list);

/* Moves to the list's next item and returns its length, or 0 at the end. */
size_t filter_next_item(const char **list);

/* If the item names one symbol and nothing else, returns that name's length; otherwise 0. */
size_t filter_exact_name(const char *item, size_t length);

/* Matches all of `text` against one glob. */
bool filter_glob_matches(const char *glob, size_t glob_length, const char *text);

/* Whether any of the globs, each of which a space follows, matches all of `text`. */
bool filter_words_match(const char *globs, const char *text);

#endif
