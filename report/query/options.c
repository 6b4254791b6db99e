#include "query/options.h"

#include "base/clock.h"
#include "profile/rows.h"

#include <string.h>
#include <sys/stat.h>

#define SHORTEST_SECONDS 0.01
enum { LONGEST_SECONDS = 7 * 24 * 3600 };

static unsigned key_named(const char *name, size_t length)
{
    static const struct {
        const char *name;
        enum row_key key;
    } keys[] = {
        { "symbol", BY_FUNCTION }, { "function", BY_FUNCTION }, { "library", BY_LIBRARY },
        { "caller", BY_CALLER },   { "site", BY_SITE },         { "process", BY_PROCESS },
        { "thread", BY_THREAD },   { "run", BY_RUN },           { "path", BY_PATH },
        { "lock", BY_LOCK },
    };
    for (size_t i = 0; i < LENGTH_OF(keys); i++)
        if (strlen(keys[i].name) == length && strncasecmp(keys[i].name, name, length) == 0)
            return keys[i].key;
    return 0;
}

static struct error *apply_by(void *options, const char *value)
{
    struct query *query = options;
    query->keys = 0;
    for (const char *name = value;; name++) {
        size_t length = strcspn(name, ",");
        unsigned key = key_named(name, length);
        if (!key)
            return error_new(
                "'%.*s' is not symbol, library, caller, site, process, thread, run, path or lock",
                (int)length, name);
        query->keys |= key;
        name += length;
        if (!*name)
            return NULL;
    }
}

static struct error *apply_top(void *options, const char *value)
{
    struct query *query = options;
    uint64_t count = 0;
    if (strcmp(value, "all") != 0)
        TRY(option_integer(value, 0, INT32_MAX, &count));
    query->top = count ? count : SIZE_MAX;
    return NULL;
}

static struct error *apply_interval(void *interval_ns, const char *value)
{
    double seconds;
    TRY(option_number(value, "s", &seconds));
    if (seconds < SHORTEST_SECONDS || seconds > LONGEST_SECONDS)
        return error_new("'%s' is not from %g to %d seconds", value, SHORTEST_SECONDS,
                         LONGEST_SECONDS);
    *(uint64_t *)interval_ns = (uint64_t)(seconds * NS_PER_SECOND);
    return NULL;
}

static struct error *apply_run(void *run_pid, const char *value)
{
    uint64_t pid;
    TRY(option_integer(value, 1, INT32_MAX, &pid));
    *(uint32_t *)run_pid = pid;
    return NULL;
}

static struct error *check_folder(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_from_errno("%s", path);
    return S_ISDIR(status.st_mode) ? NULL : error_new("%s is not a folder", path);
}

static struct error *set_sysroot(void *options, const char *path)
{
    struct query *query = options;
    query->sysroot = path;
    return check_folder(path);
}

static struct error *add_debug_dir(void *options, const char *path)
{
    struct query *query = options;
    ARRAY_PUSH(query->debug_dirs, path);
    return check_folder(path);
}

static struct error *add_source_dir(void *options, const char *path)
{
    struct query *query = options;
    ARRAY_PUSH(query->source_dirs, path);
    return check_folder(path);
}

static struct error *check(const void *options, const struct query *query)
{
    (void)options;
    if (query->run_pid && query->input_count)
        return error_new("--run chooses among the runs in AUDITPROF_OUTPUT or shared memory, so it "
                         "takes no INPUT");
    for (size_t i = 0; i < query->input_count; i++)
        TRY(query_protect(query, query->inputs[i]));
    return NULL;
}

static const struct option_spec specs[] = {
    { .name = "by",
      .argument = "KEY",
      .help = "one row for each symbol (the default), library, caller, site, process, thread, run, "
              "path or, with --waits, lock; combine them with commas",
      .choices = "symbol library caller site process thread run path lock",
      .section = SECTION_ROWS,
      .programs = IN_BOTH,
      .apply = apply_by },
    { .name = "sort",
      .argument = "COLUMN",
      .help = "order the rows by a column, such as calls, total, bytes or p99 (default: self)",
      .choices =
          "symbol library calls total self cpu wait faults bytes errors mean min p50 p90 p99 max",
      .section = SECTION_ROWS,
      .programs = IN_BOTH,
      .apply = option_set_text,
      .offset = offsetof(struct query, sort) },
    { .name = "top",
      .argument = "N",
      .help = "show the first N rows, or all (default: 20 in text, all in CSV)",
      .section = SECTION_ROWS,
      .programs = IN_BOTH,
      .apply = apply_top },
    { .name = "include",
      .argument = "GLOBS",
      .help = "only these functions: SYMBOL, SYMBOL@LIBRARY, :io, :memory, :string, :locks or "
              ":math, with commas between",
      .section = SECTION_ROWS,
      .apply = option_add_filter,
      .offset = offsetof(struct query, filters.include) },
    { .name = "exclude",
      .argument = "GLOBS",
      .help = "leave out these functions",
      .section = SECTION_ROWS,
      .apply = option_add_filter,
      .offset = offsetof(struct query, filters.exclude) },
    { .name = "from",
      .argument = "GLOBS",
      .help = "only calls made by these programs or libraries",
      .section = SECTION_ROWS,
      .apply = option_add_filter,
      .offset = offsetof(struct query, filters.from) },
    { .name = "no-demangle",
      .help = "show names as the binaries have them",
      .section = SECTION_ROWS,
      .programs = IN_BOTH,
      .apply = option_set_flag,
      .offset = offsetof(struct query, no_demangle) },
    { .name = "output",
      .letter = 'o',
      .argument = "FILE",
      .help = "write the report to FILE",
      .section = SECTION_GENERAL,
      .apply = option_set_text,
      .offset = offsetof(struct query, output_path) },
    { .name = "interval",
      .argument = "SECONDS",
      .help = "report only what happens in the next SECONDS; with --watch, refresh that often "
              "(default: 1)",
      .section = SECTION_LIVE,
      .apply = apply_interval,
      .offset = offsetof(struct query, interval_ns) },
    { .name = "run",
      .argument = "PID",
      .help = "use the run that has this process, not the latest",
      .section = SECTION_KEEPING,
      .apply = apply_run,
      .offset = offsetof(struct query, run_pid) },
    { .name = "sysroot",
      .argument = "DIR",
      .help = "look for the recorded files in this copy of the target's root",
      .section = SECTION_CODE,
      .programs = IN_BOTH,
      .apply = set_sysroot },
    { .name = "debug-dir",
      .argument = "DIR",
      .help = "search this folder for binaries and debug files, by build ID; can be repeated",
      .section = SECTION_CODE,
      .programs = IN_BOTH,
      .apply = add_debug_dir },
    { .name = "source-dir",
      .argument = "DIR",
      .help = "look for source files in this folder first; can be repeated",
      .section = SECTION_CODE,
      .programs = IN_BOTH,
      .apply = add_source_dir },
    { 0 },
};

const struct option_group query_options = { specs, check };
