#include "cli/gate.h"
#include "formats/json_value.h"
#include "page/listings.h"
#include "page/page.h"
#include "profile/notices.h"

/* Each thread brings its own contexts and table of functions into the page. */
enum { MOST_THREADS = 1000 };

static bool no_source, no_code;

static struct error *check(struct request *request)
{
    if ((no_source || no_code) && request->roles[ROLE_FORMAT] != &html_feature)
        return error_new("--%s needs --html", no_source ? "no-source" : "no-code");
    return NULL;
}

/* A copy to free, or NULL if the profile has few enough threads. */
static struct profile *merged_by_program(struct request *request)
{
    if (request->profile->threads.count <= MOST_THREADS)
        return NULL;
    struct profile *merged = profile_new(DETAIL_PROGRAMS);
    profile_merge(merged, request->profile, 0);
    request_prepare(request, merged, NEED_SITES);
    return merged;
}

static void add_notice(json_t *notices, char *text)
{
    json_array_append_new(notices, json_text(text));
    free(text);
}

/* A page travels without the terminal's messages, so it repeats them. */
static json_t *page_notices(struct request *request, bool merged)
{
    struct notices found = notices_of(request->profile);
    json_t *notices = json_texts((const char *const *)found.items, found.count);
    notices_free(&found);
    const char *text;
    for (size_t i = 0; (text = finder_notice(request_finder(request), i)); i++)
        json_array_append_new(notices, json_text(text));

    const char *filters[][2] = { { "include", request->include },
                                 { "exclude", request->exclude },
                                 { "from", request->from } };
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

static struct error *run(struct request *request)
{
    struct page page = { 0 };
    FILE *stream;
    TRY(request_load(request, NEED_SITES | WANT_THREADS));
    TRY(gate_judge(request, &page.verdict));
    TRY(request_stream(request, &stream));

    struct profile *merged = merged_by_program(request);
    page.profile = merged ? merged : request->profile;
    struct frames frames = frames_of(page.profile);
    bool *selected = request_select(request, page.profile);
    page.selected = selected;
    page.frames = &frames;
    page.listings = json_array();
    page.files = json_array();
    if (!no_code)
        listings_embed(request, &page, !no_source);
    if (json_array_size(page.files))
        request_notice(request, "the page embeds source code; --no-source leaves it out");
    page.notices = page_notices(request, merged);
    page_write(stream, &page);
    free(selected);
    frames_free(&frames);
    profile_free(merged);
    return NULL;
}

static const struct option_spec options[] = {
    { .name = "html",
      .help = "one page for a browser; it embeds the hot functions' source and disassembly",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .role = ROLE_FORMAT },
    { .name = "no-source",
      .help = "leave source code out of the page",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .flag = &no_source },
    { .name = "no-code",
      .help = "leave source code and disassembly out of the page",
      .section = SECTION_FORMATS,
      .programs = IN_BOTH,
      .flag = &no_code },
    { 0 },
};

const struct feature html_feature = {
    .options = options, .check = check, .run = run, .covers_view = &gate_feature, .needs_file = true
};
