#include "formats/pprof.h"
#include "cli/feature.h"

static const struct option_spec options[] = {
    { .name = "pprof",
      .help = "a compressed profile for go tool pprof",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .role = ROLE_FORMAT },
    { 0 },
};

const struct feature pprof_feature = { .options = options,
                                       .needs_file = true,
                                       .write_profile = pprof_write };
