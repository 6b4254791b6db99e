#include "gate/options.h"

#include "base/output.h"
#include "profile/rows.h"

#include <math.h>
#include <strings.h>

const struct view gate_view = { .needs = NEED_FIGURES | NEED_TREE, .keys = BY_FUNCTION };

static struct error *set_threshold(void *member, const char *value)
{
    struct threshold *threshold = member;
    *threshold = (struct threshold){ .given = true, .percent = INFINITY };
    return strcasecmp(value, "off") == 0 ? NULL : option_number(value, "%", &threshold->percent);
}

/* A second file would replace the first, whose limits would then pass unchecked. */
static struct error *set_once(void *path, const char *value)
{
    return *(const char **)path ? error_new("it takes one file, and was given twice")
                                : option_set_text(path, value);
}

static double percent_or(struct threshold threshold, double usual_percent)
{
    return threshold.given ? threshold.percent : usual_percent;
}

struct limits gate_limits(const struct gate_options *options)
{
    return (struct limits){ .calls = percent_or(options->max_calls, DEFAULT_LIMITS.calls),
                            .bytes = percent_or(options->max_bytes, DEFAULT_LIMITS.bytes),
                            .time = percent_or(options->max_time, DEFAULT_LIMITS.time),
                            .memory = percent_or(options->max_memory, DEFAULT_LIMITS.memory) };
}

static bool summary_replaces_input(const struct gate_options *options, const struct query *query)
{
    for (size_t i = 0; i < query->input_count; i++)
        if (output_replaces(options->summary_path, query->inputs[i]))
            return true;
    return output_replaces(options->summary_path, options->baseline_path) ||
           output_replaces(options->summary_path, options->budget_path);
}

static struct error *check(const void *group, const struct query *query)
{
    const struct gate_options *options = group;
    bool alternates = options->design != DESIGN_BATCHES;
    bool has_threshold = options->max_calls.given || options->max_bytes.given ||
                         options->max_time.given || options->max_memory.given;
    struct limits limits = gate_limits(options);
    if (options->baseline_path && alternates)
        return option_conflict("baseline", "baseline-command");
    if (has_threshold && !options->baseline_path && !alternates)
        return error_new("limits on an increase need a baseline");
    if (isinf(limits.calls) && isinf(limits.bytes) && isinf(limits.time) && isinf(limits.memory))
        return error_new("with every limit off, there is nothing to compare");
    if (query->view == &gate_view && (query->keys & ~BY_FUNCTION || query->sort))
        return error_new(
            "a verdict is by function, with failures first; leave out --by and --sort");
    if (options->summary_path && query->view != &gate_view)
        return error_new("--summary needs a baseline or a budget");
    if (summary_replaces_input(options, query))
        return error_new("--summary would replace %s, which is an input", options->summary_path);
    TRY(query_protect(query, options->summary_path));
    TRY(query_protect(query, options->baseline_path));
    return query_protect(query, options->budget_path);
}

static const struct option_spec specs[] = {
    { .name = "baseline",
      .argument = "FILE",
      .help = "compare with a saved profile or a CSV report; exit 1 on a regression",
      .section = SECTION_COMPARING,
      .view = &gate_view,
      .programs = IN_BOTH,
      .apply = set_once,
      .offset = offsetof(struct gate_options, baseline_path) },
    { .name = "budget",
      .argument = "FILE",
      .help = "check the limits in a CSV file; exit 1 if one is broken",
      .section = SECTION_COMPARING,
      .view = &gate_view,
      .programs = IN_BOTH,
      .apply = set_once,
      .offset = offsetof(struct gate_options, budget_path) },
    { .name = "max-calls-increase",
      .argument = "PERCENT",
      .help = "how much a function's calls may grow, or off (default: 5)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_threshold,
      .offset = offsetof(struct gate_options, max_calls) },
    { .name = "max-time-increase",
      .argument = "PERCENT",
      .help = "how much longer a run may take, or off (default: 10)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_threshold,
      .offset = offsetof(struct gate_options, max_time) },
    { .name = "max-bytes-increase",
      .argument = "PERCENT",
      .help = "how much the bytes allocated, read or written may grow, or off (default: 10)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_threshold,
      .offset = offsetof(struct gate_options, max_bytes) },
    { .name = "max-memory-increase",
      .argument = "PERCENT",
      .help = "how much the peak memory may grow, or off (the default)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_threshold,
      .offset = offsetof(struct gate_options, max_memory) },
    { .name = "summary",
      .argument = "FILE",
      .help = "also write the verdict to FILE as Markdown, whatever the report's format",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_once,
      .offset = offsetof(struct gate_options, summary_path) },
    { 0 },
};

const struct option_group gate_options = { specs, check };
