/* The launcher's own options. */
#ifndef AUDITPROF_LAUNCHER_SETTINGS_H
#define AUDITPROF_LAUNCHER_SETTINGS_H

#include "cli/options.h"
#include "launcher/command.h"

struct settings {
    const char *mode, *max_mb; /* each NULL if not given, like the filters */
    char *include, *exclude, *from;
    enum rec_engine engine;
    uint64_t repeats, warmups;
    struct command baseline; /* its words are NULL if there is none */
    const char *save_path;   /* or NULL */
    bool quiet;
};

extern struct settings settings;
extern const struct command_line launcher_command_line;

/* Fills in defaults, checks the module's variables that no option overrides, and exports the
   rest. */
struct error *settings_complete(struct request *request);

void settings_free(void);

#endif
