#include "page/show.h"

#include "base/notice.h"
#include "formats/json_value.h"
#include "gate/options.h"
#include "page/listings.h"
#include "page/page.h"
#include "profile/notices.h"

/* Each thread brings its own contexts and table of functions into the page. */
enum { MOST_THREADS = 1000 };

const struct format page_format = { .needs_file = true };

static struct error *check(const void *group, const struct query *query)
{
    const struct page_options *options = group;
    if ((options->no_source || options->no_code) && query->format != &page_format)
        return error_new("--%s needs --html", options->no_source ? "no-source" : "no-code");
    if (query->format == &page_format && query->view && query->view != &gate_view)
        return option_conflict(query->view_option, query->format_option);
    return NULL;
}

/* A copy to free, or NULL if the profile has few enough threads. */
static struct profile *merged_by_program(struct report *report)
{
    if (report->profile->threads.count <= MOST_THREADS)
        return NULL;
    struct profile *merged = profile_new(DETAIL_PROGRAMS);
    profile_merge(merged, report->profile, 0);
    names_resolve(&report->names, merged);
    return merged;
}

static void add_notice(json_t *notices, char *text)
{
    json_array_append_new(notices, json_text(text));
    free(text);
}

/* A page travels without the terminal's messages, so it repeats them. */
static json_t *page_notices(struct report *report, bool merged)
{
    struct notices found = notices_of(report->profile);
    json_t *notices = json_texts((const char *const *)found.items, found.count);
    notices_free(&found);
    const char *text;
    for (size_t i = 0; (text = names_notice(&report->names, i)); i++)
        json_array_append_new(notices, json_text(text));

    const struct filters *given = &report->query->filters;
    const char *filters[][2] = { { "include", given->include },
                                 { "exclude", given->exclude },
                                 { "from", given->from } };
    for (size_t i = 0; i < LENGTH_OF(filters); i++) {
        if (filters[i][1]) {
            add_notice(notices, format_text("this page shows only the calls that pass --%s %s",
                                            filters[i][0], filters[i][1]));
        }
    }
    if (merged) {
        add_notice(notices, format_text("with over %d threads, the filter goes by program; "
                                        "--by process and --by thread list each one",
                                        MOST_THREADS));
    }
    return notices;
}

struct error *page_show(const struct page_options *options, struct report *report,
                        const struct gate *gate)
{
    FILE *stream;
    TRY(sink_stream(&report->sink, &stream));

    struct profile *merged = merged_by_program(report);
    struct contents contents = contents_of(report, merged ? merged : report->profile, gate);
    if (!options->no_code)
        listings_embed(&report->names, &contents, !options->no_source);
    if (json_array_size(contents.files))
        notice("the page embeds source code; --no-source leaves it out");
    contents.notices = page_notices(report, merged);
    page_write(stream, &contents);
    contents_free(&contents);
    profile_free(merged);
    return NULL;
}

static const struct option_spec specs[] = {
    { .name = "html",
      .help = "one page for a browser; it embeds the hot functions' source and disassembly",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .format = &page_format },
    { .name = "no-source",
      .help = "leave source code out of the page",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .apply = option_set_flag,
      .offset = offsetof(struct page_options, no_source) },
    { .name = "no-code",
      .help = "leave source code and disassembly out of the page",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .apply = option_set_flag,
      .offset = offsetof(struct page_options, no_code) },
    { 0 },
};

const struct option_group page_options = { specs, check };
