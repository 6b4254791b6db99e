#include "cli/feature.h"
#include "formats/json_table.h"

static const struct option_spec options[] = {
    { .name = "json",
      .help = "JSON: the rows of --csv, with a summary and the notices",
      .section = SECTION_FORMATS,
      .role = ROLE_FORMAT,
      .programs = IN_BOTH },
    { 0 },
};

const struct feature json_feature = { .options = options,
                                      .write_table = json_table_write,
                                      .every_row = true };
