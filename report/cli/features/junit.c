#include "gate/junit.h"
#include "cli/feature.h"

static const struct option_spec options[] = {
    { .name = "junit",
      .help = "JUnit XML, which CI systems show as test results",
      .section = SECTION_FORMATS,
      .role = ROLE_FORMAT,
      .programs = IN_BOTH },
    { 0 },
};

const struct feature junit_feature = { .options = options,
                                       .write_table = junit_write_table,
                                       .every_row = true };
