#include "launcher/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_watched(void)
{
    return tcgetpgrp(STDERR_FILENO) == getpgrp();
}

/* Where the command prints to the terminal too, each step gets a line of its own. */
static bool rewrites_line(void)
{
    const char *terminal = getenv("TERM");
    return !isatty(STDOUT_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

static bool is_shown;

void progress_show(const struct progress *progress, const char *side)
{
    uint64_t done = progress->rounds_done, left = progress->warmups + progress->repeats - done;
    bool warming = done < progress->warmups;
    if (!is_watched())
        return;
    fprintf(stderr, "auditprof: %s %" PRIu64, warming ? "warm-up" : "run",
            1 + (warming ? done : done - progress->warmups));
    if (warming || progress->repeats)
        fprintf(stderr, " of %" PRIu64, warming ? progress->warmups : progress->repeats);
    if (side)
        fprintf(stderr, " (%s)", side);
    if (done && progress->repeats)
        fprintf(stderr, ", about %s left",
                figure_duration((double)(clock_now_ns() - progress->began_ns) / done * left).text);
    is_shown = rewrites_line();
    fputc(is_shown ? ' ' : '\n', stderr);
}

void progress_hide(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
}
