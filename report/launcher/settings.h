/* The launcher's own options. */
#ifndef AUDITPROF_LAUNCHER_SETTINGS_H
#define AUDITPROF_LAUNCHER_SETTINGS_H

#include "cli/command_line.h"
#include "launcher/command.h"
#include "launcher/functions.h"

struct settings {
    struct options report; /* first, as struct command_line asks */
    struct functions_options functions;
    const char *mode, *max_mb; /* each NULL if not given */
    struct filters recorded;
    bool paths;
    enum rec_engine engine;
    unsigned sample_hertz; /* 0 for none */
    uint64_t repeats, warmups;
    /* If pairs are added until a comparison is clear, `repeats` is only their limit. They stop when
       the time is up, but not before there are `least_pairs`. Otherwise both are 0. */
    double max_seconds;
    uint64_t least_pairs;
    struct command baseline; /* its words are NULL if there is none */
    const char *save_path;   /* or NULL */
};

extern const struct command_line launcher_command_line;

/* Fills in defaults, checks the module's variables that no option overrides, and exports the
   rest. */
struct error *settings_complete(struct settings *settings);

void settings_free(struct settings *settings);

#endif
