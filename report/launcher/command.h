/* A command to run, and whether the module can get into it. */
#ifndef AUDITPROF_LAUNCHER_COMMAND_H
#define AUDITPROF_LAUNCHER_COMMAND_H

#include "base/error.h"

#include <stddef.h>
#include <wordexp.h>

struct command {
    char **words; /* NAME=VALUE assignments, then the arguments, then NULL */
    size_t assignment_count;
    wordexp_t expansion; /* holds the words if they came from one string */
};

static inline char **command_argv(const struct command *command)
{
    return command->words + command->assignment_count;
}

/* Splits and expands the text as a shell would. No shell runs it, since the shell's own calls would
   be profiled too. */
struct error *command_parse(struct command *command, const char *text);
void command_free(struct command *command);

/* The file that the loader will be given: the command's, or a script's interpreter. Returns text
   to free, or NULL if it is not found. */
char *command_program(const struct command *command);

/* Why the program will not load the module, to follow "it"; NULL if it should. */
const char *command_obstacle(const char *program, const char *module);

#endif
