#include "formats/folded.h"
#include "cli/feature.h"
#include "profile/summary.h"

static bool by_calls;

static void write_stacks(FILE *stream, const struct profile *profile, const bool *selected)
{
    bool timed = summary_of(profile, NO_INDEX).figures_flags & FIGURES_TIMED;
    folded_write(stream, profile, selected, timed && !by_calls ? FOLDED_SELF_NS : FOLDED_CALLS);
}

static const struct option_spec options[] = {
    { .name = "folded",
      .help = "folded stacks for flamegraph.pl, weighted by ns, or by calls if nothing was timed",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .role = ROLE_FORMAT },
    { .name = "folded-calls",
      .help = "the same, weighted by calls",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .role = ROLE_FORMAT,
      .flag = &by_calls },
    { 0 },
};

const struct feature folded_feature = { .options = options, .write_profile = write_stacks };
