#include "gate/options.h"

#include "profile/rows.h"

#include <math.h>
#include <strings.h>

const struct view gate_view = { .needs = NEED_FIGURES };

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

static struct error *check(const void *group, const struct query *query)
{
    const struct gate_options *options = group;
    bool compares = options->baseline_path || options->alternates;
    if (options->baseline_path && options->alternates)
        return option_conflict("baseline", "baseline-command");
    if ((options->max_calls.given || options->max_time.given) && !compares)
        return error_new("--max-calls-increase and --max-time-increase need a baseline");
    if (isinf(options->max_calls.percent) && isinf(options->max_time.percent))
        return error_new("with both limits off, there is nothing to compare");
    if (query->view == &gate_view && (query->keys & ~BY_FUNCTION || query->sort))
        return error_new(
            "a verdict is by function, with failures first; leave out --by and --sort");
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
      .help = "how much a function's time may grow, or off (default: 10)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_threshold,
      .offset = offsetof(struct gate_options, max_time) },
    { 0 },
};

const struct option_group gate_options = { specs, check };
