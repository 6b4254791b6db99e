#include "formats/callgrind.h"
#include "cli/feature.h"

static const struct option_spec options[] = {
    { .name = "callgrind",
      .help = "a profile for KCachegrind and callgrind_annotate",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .role = ROLE_FORMAT },
    { 0 },
};

const struct feature callgrind_feature = { .options = options, .write_profile = callgrind_write };
