#include "formats/markdown.h"
#include "cli/feature.h"

static const struct option_spec options[] = {
    { .name = "markdown",
      .help = "Markdown, for a pull request or a job summary",
      .section = SECTION_FORMATS,
      .role = ROLE_FORMAT,
      .programs = IN_BOTH },
    { 0 },
};

const struct feature markdown_feature = { .options = options, .write_table = markdown_write };
