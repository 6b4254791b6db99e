#include "formats/callgrind.h"

#include "base/text.h"
#include "formats/frames.h"
#include "profile/notices.h"
#include "profile/summary.h"

#include <inttypes.h>

enum name_kind { NAME_OBJECT, NAME_FILE, NAME_FUNCTION };

struct cost {
    uint64_t ns, calls;
};

struct site_costs {
    struct cost self, inclusive;
};

struct writer {
    FILE *stream;
    bool timed;
    struct index_map name_ids;
};

static void cost_add(struct cost *cost, uint64_t ns, uint64_t calls)
{
    cost->ns = saturating_sum(cost->ns, ns);
    cost->calls = saturating_sum(cost->calls, calls);
}

/* Returns an array to free. */
static struct site_costs *sum_by_site(const struct profile *profile, const bool *selected)
{
    struct site_costs *sites = allocate(profile->sites.count, sizeof *sites);
    uint64_t *calls_below = allocate(profile->contexts.count, sizeof *calls_below);
    for (size_t index = profile->contexts.count; index-- > 0;) {
        const struct context *context = &profile->contexts.items[index];
        const struct figures *figures = &context->figures;
        uint64_t calls = calls_below[index];
        if (selected[context->site]) {
            /* Recursive calls are within the outer call's cost already, as their time is. */
            bool recursive = figures->flags & FIGURES_RECURSIVE;
            calls = saturating_sum(calls, figures->calls);
            cost_add(&sites[context->site].self, context->line ? 0 : figures->self_ns,
                     figures->calls);
            cost_add(&sites[context->site].inclusive, figures->total_ns, recursive ? 0 : calls);
        }
        if (context->parent != NO_INDEX)
            calls_below[context->parent] = saturating_sum(calls_below[context->parent], calls);
    }
    free(calls_below);
    return sites;
}

static void write_line(FILE *stream, const char *start, const char *text)
{
    fputs(start, stream);
    text_write_clean(stream, text);
    fputc('\n', stream);
}

/* A name is spelled out once, then given by its number. That also lets it begin with "(". */
static void write_name(struct writer *writer, const char *field, enum name_kind kind,
                       const char *name)
{
    uint32_t next_id = writer->name_ids.count + 1;
    struct index_key key = { *name ? (uintptr_t)name : 0, 0, kind };
    uint32_t id = index_map_intern(&writer->name_ids, key, next_id);
    fprintf(writer->stream, "%s=(%" PRIu32 ")", field, id);
    if (id == next_id)
        write_line(writer->stream, " ", *name ? name : "???");
    else
        fputc('\n', writer->stream);
}

static void write_frame(struct writer *writer, const struct frame *frame, bool called)
{
    write_name(writer, called ? "cob" : "ob", NAME_OBJECT, frame->library);
    write_name(writer, called ? "cfi" : "fl", NAME_FILE, frame->file);
    write_name(writer, called ? "cfn" : "fn", NAME_FUNCTION, frame->name);
}

/* Ends a line. */
static void write_cost(const struct writer *writer, struct cost cost)
{
    if (writer->timed)
        fprintf(writer->stream, " %" PRIu64, cost.ns);
    fprintf(writer->stream, " %" PRIu64 "\n", cost.calls);
}

static void write_header(const struct writer *writer, const struct profile *profile,
                         const char *program)
{
    FILE *stream = writer->stream;
    fputs("# callgrind format\nversion: 1\ncreator: auditprof " AUDITPROF_VERSION "\n", stream);
    write_line(stream, "cmd: ", program);
    struct notices notices = notices_with_marks(profile);
    ARRAY_EACH (notice, notices) {
        write_line(stream, "desc: Notice: ", *notice);
    }
    notices_free(&notices);
    fputs("positions: line\n", stream);
    fputs(writer->timed ? "event: ns : Time (ns)\nevents: ns Calls\n" : "events: Calls\n", stream);
}

static void write_site(struct writer *writer, const struct frame *caller, const struct site *site,
                       const struct frame *callee, const struct site_costs *costs)
{
    const struct site_source *source = &site->source;
    fputc('\n', writer->stream);
    write_frame(writer, callee, false);
    fputc('0', writer->stream);
    write_cost(writer, costs->self);
    /* Readers take the cost after "calls=0" for the caller's own, so a sampled call is given as
     * one. */
    uint64_t calls = site->kind == SITE_SAMPLED ? 1 : costs->self.calls;
    if (!calls)
        return;
    write_frame(writer, caller, false);
    if (*source->file && source->file != caller->file)
        write_name(writer, "fi", NAME_FILE, source->file);
    /* callgrind_annotate shows calls only at lines that have a cost, even one of zero. */
    fprintf(writer->stream, "%" PRIu32, source->line);
    write_cost(writer, (struct cost){ 0 });
    write_frame(writer, callee, true);
    fprintf(writer->stream, "calls=%" PRIu64 " 0\n%" PRIu32, calls, source->line);
    write_cost(writer, costs->inclusive);
}

static void write_sampled_line(struct writer *writer, const struct frame *function,
                               const struct context *context)
{
    fputc('\n', writer->stream);
    write_frame(writer, function, false);
    if (context->file != function->file)
        write_name(writer, "fi", NAME_FILE, context->file);
    fprintf(writer->stream, "%" PRIu32, context->line);
    write_cost(writer, (struct cost){ .ns = context->figures.self_ns });
}

void callgrind_write(FILE *stream, const struct profile *profile, const bool *selected)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    struct writer writer = { .stream = stream, .timed = summary.figures_flags & FIGURES_TIMED };
    struct frames frames = frames_of(profile);
    struct site_costs *costs = sum_by_site(profile, selected);
    struct cost total = { 0 };

    write_header(&writer, profile, summary.program);
    for (size_t index = 0; index < profile->sites.count; index++) {
        const struct site *site = &profile->sites.items[index];
        if (!costs[index].self.calls && !costs[index].self.ns && !costs[index].inclusive.ns)
            continue;
        write_site(&writer, &frames.items[frames.site_callers[index]], site,
                   &frames.items[site->function], &costs[index]);
        cost_add(&total, costs[index].self.ns, costs[index].self.calls);
    }
    ARRAY_EACH (context, profile->contexts) {
        if (context->line && selected[context->site]) {
            write_sampled_line(&writer, &frames.items[context->function], context);
            cost_add(&total, context->figures.self_ns, 0);
        }
    }
    fputs("\ntotals:", stream);
    write_cost(&writer, total);

    index_map_free(&writer.name_ids);
    free(costs);
    frames_free(&frames);
}
