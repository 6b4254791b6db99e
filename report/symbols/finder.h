/* Owns every binary and all that is looked up in one, and keeps notices about their files. Not
   thread-safe. */
#ifndef AUDITPROF_SYMBOLS_FINDER_H
#define AUDITPROF_SYMBOLS_FINDER_H

#include "symbols/store.h"

/* The strings must outlive the finder. */
struct search_paths {
    const char *sysroot; /* or NULL */
    const char *const *debug_dirs;
    size_t debug_dir_count;
    const char *const *source_dirs;
    size_t source_dir_count;
    bool is_offline; /* download nothing, though what was downloaded before may be used */
};

struct finder {
    struct store *store;
    struct search_paths paths;
    ARRAY(const char *) notices;
    ARRAY(const char *) stripped_programs;
    bool debug_dirs_indexed;
};

/* `paths` is copied, and may be NULL. */
struct finder *finder_new(const struct search_paths *paths);
void finder_free(struct finder *finder);

/* Says each sentence once, and returns it. */
__attribute__((format(printf, 2, 3))) const char *finder_add_notice(struct finder *finder,
                                                                    const char *format, ...);

/* A function of this program had no name. */
void finder_note_stripped(struct finder *finder, const char *file_name);

/* "a and b are stripped", and how to get their debug files. Returns text to free. */
char *finder_explain_stripped(const struct finder *finder, const char *const *file_names,
                              size_t count);

/* Sentences for the user, one for each file that was needed but could not be used. Returns NULL
   past the last. */
const char *finder_notice(const struct finder *finder, size_t index);

#endif
