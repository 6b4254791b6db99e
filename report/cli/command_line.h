/* The command line of both programs. */
#ifndef AUDITPROF_CLI_COMMAND_LINE_H
#define AUDITPROF_CLI_COMMAND_LINE_H

#include "cli/options.h"

/* A group of options, and where its struct is in the program's. */
struct placed_group {
    const struct option_group *group;
    size_t offset;
};

struct command_line {
    enum program program;
    const char *name;
    const char *usage;  /* the lines of --help above the options */
    const char *epilog; /* and below them */
    /* NULL, or ends with a NULL group. The program's struct then begins with a struct options, and
       these hide any option of that one's with the same name or letter. */
    const struct placed_group *own_groups;
};

struct option_entry {
    const struct option_spec *spec;
    size_t offset; /* of its member, in the program's struct */
};

struct option_list {
    struct option_entry *items;
    size_t count, capacity;
};

extern const char *const option_section_titles[SECTION_COUNT];

/* Every option that the program takes. Free it with ARRAY_FREE. */
struct option_list command_line_options(const struct command_line *command_line);

/* Fills and checks the options, and leaves the other arguments in query.inputs. The launcher's
   options end at the first other argument. Sets `*done` after it prints --help or --version. */
struct error *command_line_parse(const struct command_line *command_line, int argc, char **argv,
                                 struct options *options, bool *done);

#endif
