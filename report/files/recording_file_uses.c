#include "files/recording_file_uses.h"

#include <math.h>
#include <string.h>

/* As the recorder measured them, for one file or for all of a context's. */
struct measured {
    double total_ns, self_ns, wait_ns, unfinished_calls;
};

static struct measured measure(const struct parser *parser, const struct rec_file_use *use,
                               double inside_ns)
{
    double calls = (double)use->timed_calls, ns = parser->ns_per_tick;
    /* No call takes no time, and so there is always something to share by. */
    return (struct measured){ fmax((double)use->total_ticks * ns - calls * inside_ns, calls),
                              fmax((double)use->own_ticks * ns - calls * inside_ns, calls),
                              fmax((double)use->wait_ticks * ns, 0),
                              fmax((double)use->calls - calls, 0) };
}

/* A context's time is corrected more finely than a file's. What it has beyond the files' sum
   belongs to the calls that have not returned, of which this file has `unfinished_share`. */
static uint64_t share(uint64_t whole_ns, double part_ns, double sum_ns, double unfinished_share)
{
    double scale = sum_ns > 0 ? fmin((double)whole_ns / sum_ns, 1) : 0;
    return saturating_round(part_ns * scale +
                            fmax((double)whole_ns - sum_ns, 0) * unfinished_share);
}

/* Gives one spelling to "/a/./b/", "/a//b" and "/a/b (deleted)". A ".." may lead out of a link, and
   so stays. */
static char *tidy(char *name)
{
    static const char deleted[] = " (deleted)";
    char *end = name;
    for (const char *at = name; *at; at++) {
        if (!strcmp(at, deleted))
            break;
        if (at[0] == '/' && at[1] == '.' && (at[2] == '/' || !at[2]))
            at++;
        else if (at[0] != '/' || (at[1] && at[1] != '/'))
            *end++ = *at;
    }
    if (end == name && *name)
        *end++ = '/';
    *end = '\0';
    return name;
}

void parser_add_file_uses(struct parser *parser, rec_offset first, const struct breakdown *whole,
                          double inside_ns)
{
    ARRAY(struct rec_file_use) uses = { 0 };
    struct rec_file_use next;
    struct measured sum = { 0 };
    for (struct record_list list = { .next = first };
         records_step(&parser->records, &list, &next, sizeof next); list.next = next.next) {
        struct measured part = measure(parser, &next, inside_ns);
        sum = (struct measured){ sum.total_ns + part.total_ns, sum.self_ns + part.self_ns,
                                 sum.wait_ns + part.wait_ns,
                                 sum.unfinished_calls + part.unfinished_calls };
        ARRAY_PUSH(uses, next);
    }
    const struct figures *all = &whole->figures;
    ARRAY_EACH (use, uses) {
        struct measured part = measure(parser, use, inside_ns);
        double unfinished = part.unfinished_calls / fmax(sum.unfinished_calls, 1);
        struct breakdown added = *whole;
        struct figures *figures = &added.figures;
        added.earlier_site = use->is_nested ? whole->earlier_site : NO_INDEX;
        added.text = tidy(records_text(&parser->records, use->name));
        *figures = (struct figures){
            .calls = saturating_sum(use->calls, 0),
            .bytes = saturating_sum(use->bytes, 0),
            .errors = saturating_sum(use->errors, 0),
            .total_ns = share(all->total_ns, part.total_ns, sum.total_ns, unfinished),
            .self_ns = share(all->self_ns, part.self_ns, sum.self_ns, unfinished),
            .flags = all->flags | FIGURES_NO_EXTREMES,
        };
        figures->wait_ns = saturating_round(
            fmin((double)share(all->wait_ns, part.wait_ns, sum.wait_ns, unfinished),
                 (double)figures->self_ns));
        figures->preempted_ns =
            share(all->preempted_ns, (double)figures->wait_ns, (double)all->wait_ns, 0);
        if (all->timed_calls) {
            figures->timed_calls = saturating_sum(use->timed_calls, 0);
            figures->timed_ns = share(all->timed_ns, part.total_ns, sum.total_ns, 0);
            figures_include_mean(figures);
        }
        profile_add_breakdown(parser->profile, &added);
    }
    ARRAY_FREE(uses);
}
