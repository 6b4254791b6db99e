/* Every format that takes a table or a profile, and its option. */
#include "formats/callgrind.h"
#include "formats/csv_table.h"
#include "formats/folded.h"
#include "formats/json_table.h"
#include "formats/json_value.h"
#include "formats/markdown.h"
#include "formats/pprof.h"
#include "formats/trace.h"
#include "profile/summary.h"
#include "query/options.h"
#include "query/sink.h"

#include <unistd.h>

static void write_folded(FILE *stream, const struct profile *profile, const bool *selected,
                         const struct query *query)
{
    bool timed = summary_of(profile, NO_INDEX).figures_flags & FIGURES_TIMED;
    enum folded_weight weight =
        timed && query->weight == WEIGHT_USUAL ? FOLDED_SELF_NS : FOLDED_CALLS;
    folded_write(stream, profile, selected, query->weight == WEIGHT_BYTES ? FOLDED_BYTES : weight);
}

static void write_callgrind(FILE *stream, const struct profile *profile, const bool *selected,
                            const struct query *query)
{
    (void)query;
    callgrind_write(stream, profile, selected);
}

static void write_pprof(FILE *stream, const struct profile *profile, const bool *selected,
                        const struct query *query)
{
    (void)query;
    pprof_write(stream, profile, selected);
}

static void write_trace(FILE *stream, const struct profile *profile, const bool *selected,
                        const struct query *query)
{
    (void)query;
    trace_write(stream, profile, selected);
}

static const struct format csv_format = { .write_table = csv_table_write, .for_programs = true };
static const struct format json_format = { .write_table = json_table_write,
                                           .write_json = json_write_document,
                                           .for_programs = true };
static const struct format markdown_format = { .write_table = markdown_write };
static const struct format junit_format = { .write_table = junit_write_table,
                                            .write_tests = junit_write,
                                            .for_programs = true };
static const struct format folded_format = { .write_profile = write_folded,
                                             .has_no_remarks = true };
static const struct format callgrind_format = { .write_profile = write_callgrind };
static const struct format pprof_format = { .write_profile = write_pprof, .needs_file = true };
static const struct format trace_format = { .write_profile = write_trace, .of_single_calls = true };

static struct error *weigh_bytes(void *options, const char *value)
{
    (void)value;
    ((struct query *)options)->weight = WEIGHT_BYTES;
    return NULL;
}

static struct error *weigh_calls(void *options, const char *value)
{
    (void)value;
    ((struct query *)options)->weight = WEIGHT_CALLS;
    return NULL;
}

/* A format that holds the whole profile takes nothing that shapes a table. */
static struct error *check(const void *options, const struct query *query)
{
    (void)options;
    const char *name = query->format_option;
    if (!query->format || query->format->write_table)
        return NULL;
    if (query->view && query->format->write_profile)
        return option_conflict(query->view_option, name);
    if (query->keys || query->sort || query->top)
        return error_new("--%s holds every call, so --%s does not apply; --include, --exclude and "
                         "--from do",
                         name,
                         query->keys   ? "by"
                         : query->sort ? "sort"
                                       : "top");
    if (query->format->needs_file && !query->output_path &&
        isatty(query->to_stderr ? STDERR_FILENO : STDOUT_FILENO))
        return error_new("--%s is not text to read; send it to a file, not a terminal", name);
    return NULL;
}

static const struct option_spec specs[] = {
    { .name = "csv",
      .help = "CSV, with every row and times in ns",
      .section = SECTION_FORMATS,
      .format = &csv_format,
      .programs = IN_BOTH },
    { .name = "json",
      .help = "JSON: the rows of --csv, with a summary and the notices",
      .section = SECTION_FORMATS,
      .format = &json_format,
      .programs = IN_BOTH },
    { .name = "markdown",
      .help = "Markdown, for a pull request or a job summary",
      .section = SECTION_FORMATS,
      .format = &markdown_format,
      .programs = IN_BOTH },
    { .name = "junit",
      .help = "JUnit XML, which CI systems show as test results",
      .section = SECTION_FORMATS,
      .format = &junit_format,
      .programs = IN_BOTH },
    { .name = "folded",
      .help = "folded stacks for flamegraph.pl, weighted by ns, or by calls if nothing was timed",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &folded_format },
    { .name = "folded-calls",
      .help = "the same, weighted by calls",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &folded_format,
      .apply = weigh_calls },
    { .name = "folded-bytes",
      .help = "the same, weighted by bytes; --include :memory keeps the allocations",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &folded_format,
      .apply = weigh_bytes },
    { .name = "trace",
      .help = "the slow calls as Chrome's trace events, for Perfetto",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &trace_format },
    { .name = "callgrind",
      .help = "a profile for KCachegrind and callgrind_annotate",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &callgrind_format },
    { .name = "pprof",
      .help = "a compressed profile for go tool pprof",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &pprof_format },
    { 0 },
};

const struct option_group format_options = { specs, check };
