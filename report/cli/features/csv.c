#include "cli/feature.h"
#include "formats/csv_table.h"

static const struct option_spec options[] = {
    { .name = "csv",
      .help = "CSV, with every row and times in ns",
      .section = SECTION_FORMATS,
      .role = ROLE_FORMAT,
      .programs = IN_BOTH },
    { 0 },
};

const struct feature csv_feature = { .options = options,
                                     .write_table = csv_table_write,
                                     .every_row = true };
