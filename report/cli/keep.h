/* Saving a profile, and then removing its recordings. */
#ifndef AUDITPROF_CLI_KEEP_H
#define AUDITPROF_CLI_KEEP_H

#include "query/option.h"
#include "query/view.h"

struct keep_options {
    const char *save_path; /* or NULL */
    bool remove_run, remove_ended;
};

extern const struct option_group keep_options;

static inline bool keep_wanted(const struct keep_options *options)
{
    return options->save_path || options->remove_run || options->remove_ended;
}

/* Writes the report's profile, with the names that the binaries give it. */
struct error *keep_save(struct report *report, const char *path);

/* A run that has recorded anything since `asked_unix_ns` is not removed. */
struct error *keep_run(const struct keep_options *options, struct report *report,
                       uint64_t asked_unix_ns);

#endif
