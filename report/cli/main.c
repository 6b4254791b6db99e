#include "cli/command_line.h"
#include "cli/job.h"

#include <errno.h>
#include <signal.h>

static const struct command_line command_line = {
    .program = IN_REPORTER,
    .name = "auditprof-report",
    .usage = "Usage: auditprof-report [OPTIONS] [INPUT...]\n"
             "Report the calls that LD_AUDIT=libaudprof.so recorded.\n"
             "\n"
             "An INPUT is an output folder or a saved profile; several are merged. With none,\n"
             "it is your latest run.\n",
    .epilog = "Exit status: 0 fine, 1 a regression or a broken budget, 2 bad usage or input.\n",
};

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit is then a write error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    program_invocation_short_name = (char *)command_line.name;

    struct options options = { 0 };
    struct job job = { 0 };
    bool done = false;
    struct error *error = command_line_parse(&command_line, argc, argv, &options, &done);
    if (!error && !done)
        error = job_begin(&job, &options);
    if (!error && !done)
        error = job_run(&job);
    int status = job_finish(&job, error);
    query_free(&options.query);
    return status;
}
