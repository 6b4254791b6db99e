#include "views/options.h"

#include "profile/rows.h"
#include "views/views.h"

#include <strings.h>

static struct error *set_syntax(void *syntax, const char *value)
{
    if (strcasecmp(value, "intel") == 0)
        return option_set_text(syntax, "intel");
    if (strcasecmp(value, "att") == 0 || strcasecmp(value, "at&t") == 0)
        return option_set_text(syntax, "att");
    return error_new("'%s' is not intel or att", value);
}

static struct error *check(const void *options, const struct query *query)
{
    (void)options;
    const struct view *view = query->view;
    if (view != &annotate_view && (query->syntax || query->opcodes))
        return error_new("--%s needs --annotate", query->syntax ? "syntax" : "opcodes");
    if (view && view->fixed_order && query->sort)
        return option_conflict(query->view_option, "sort");
    if (view && !view->keys && query->keys)
        return option_conflict(query->view_option, "by");
    if ((query->keys & BY_LOCK) && view != &waits_view)
        return error_new("--by lock needs --waits");
    if ((query->keys & BY_LOCK) && (query->keys & BY_PATH))
        return option_conflict("by lock", "by path");
    if (view && (query->keys & BY_PATH & ~view->keys))
        return error_new("--%s and --by path cannot be combined; try --by path,symbol%s",
                         query->view_option, view == &errors_view ? " --sort errors" : "");
    return view && view->check ? view->check(query) : NULL;
}

static const struct option_spec specs[] = {
    { .name = "cpu",
      .help = "the code that used the processor, counted or not, the heaviest first",
      .section = SECTION_VIEWS,
      .view = &cpu_view,
      .programs = IN_BOTH },
    { .name = "calls",
      .help = "the table of counted calls, which --csv and --json give unasked",
      .section = SECTION_VIEWS,
      .view = &rows_view,
      .programs = IN_BOTH },
    { .name = "tree",
      .help = "the call tree, from the top down",
      .section = SECTION_VIEWS,
      .view = &top_down_view,
      .programs = IN_BOTH },
    { .name = "callers",
      .argument = "NAME",
      .help = "who calls a function, and by what path; NAME is a plain or mangled name or a glob",
      .section = SECTION_VIEWS,
      .view = &callers_view,
      .programs = IN_BOTH,
      .apply = option_set_text,
      .offset = offsetof(struct query, subject) },
    { .name = "histogram",
      .argument = "NAME",
      .help = "how long a function's calls took",
      .section = SECTION_VIEWS,
      .view = &histogram_view,
      .programs = IN_BOTH,
      .apply = option_set_text,
      .offset = offsetof(struct query, subject) },
    { .name = "sizes",
      .argument = "NAME",
      .help = "how many bytes a function's calls allocated, copied, read or wrote",
      .section = SECTION_VIEWS,
      .view = &sizes_view,
      .programs = IN_BOTH,
      .apply = option_set_text,
      .offset = offsetof(struct query, subject) },
    { .name = "errors",
      .help = "the calls that failed, by function and reason",
      .section = SECTION_VIEWS,
      .view = &errors_view,
      .programs = IN_BOTH },
    { .name = "waits",
      .help = "the functions that waited, and for which locks",
      .section = SECTION_VIEWS,
      .view = &waits_view,
      .programs = IN_BOTH },
    { .name = "slowest",
      .help = "the slowest single calls: when, on which thread, and from where",
      .section = SECTION_VIEWS,
      .view = &slowest_view,
      .programs = IN_BOTH },
    { .name = "now",
      .help = "every thread's calls in progress",
      .section = SECTION_VIEWS,
      .view = &now_view,
      .programs = IN_BOTH },
    { .name = "annotate",
      .argument = "FUNCTION",
      .help = "disassemble a function, with its source, each instruction's share of "
              "the samples, and each call's count and time",
      .section = SECTION_VIEWS,
      .view = &annotate_view,
      .programs = IN_BOTH,
      .apply = option_set_text,
      .offset = offsetof(struct query, subject) },
    { .name = "syntax",
      .argument = "NAME",
      .help = "x86 syntax for --annotate: intel (default) or att",
      .choices = "intel att",
      .section = SECTION_VIEWS,
      .programs = IN_BOTH,
      .apply = set_syntax,
      .offset = offsetof(struct query, syntax) },
    { .name = "opcodes",
      .help = "show each instruction's bytes in --annotate",
      .section = SECTION_VIEWS,
      .programs = IN_BOTH,
      .apply = option_set_flag,
      .offset = offsetof(struct query, opcodes) },
    { .name = "unseen",
      .help = "every function and program whose calls may not all have been counted",
      .section = SECTION_VIEWS,
      .view = &unseen_view,
      .programs = IN_BOTH },
    { .name = "watch",
      .help = "show a running program's call rates and latencies, like top",
      .section = SECTION_LIVE,
      .view = &watch_view },
    { .name = "list",
      .help = "list the runs in shared memory, or in the INPUT folders, the latest first",
      .section = SECTION_KEEPING,
      .view = &list_view },
    { .name = "demangle",
      .help = "copy stdin, or the arguments, with C++, Rust and D names demangled, like c++filt",
      .section = SECTION_GENERAL,
      .view = &demangle_view },
    { 0 },
};

const struct option_group view_options = { specs, check };
