#include "profile/slow_calls.h"

#include "base/text.h"

#include <string.h>

enum { MOST_LEVELS = 32 };

int slow_call_compare_starts(const void *left, const void *right)
{
    const struct slow_call *a = left, *b = right;
    if (a->pid != b->pid || a->tid != b->tid)
        return index_pair(a->pid, a->tid) < index_pair(b->pid, b->tid) ? -1 : 1;
    if (a->start_unix_ns != b->start_unix_ns)
        return a->start_unix_ns < b->start_unix_ns ? -1 : 1;
    return (a->context > b->context) - (a->context < b->context);
}

uint64_t slow_call_start_ns(const struct profile *profile, const struct slow_call *call)
{
    uint32_t run = profile_process_of(profile, slow_call_context(profile, call))->run;
    return saturating_difference(call->start_unix_ns, profile->runs.items[run].start_unix_ns);
}

const char *slow_call_state(const struct slow_call *call)
{
    if (!(call->flags & SLOW_CALL_SPLIT))
        return NULL;
    return call->wait_ns > call->duration_ns / 2 ? "waited" : "ran";
}

char *slow_call_callers(const struct profile *profile, const struct slow_call *call)
{
    char *text = NULL;
    const struct context *context = slow_call_context(profile, call);
    for (int level = 0; level < MOST_LEVELS; level++) {
        const struct site *site = &profile->sites.items[context->site];
        const struct site_source *caller = &site->source;
        append_text(&text, "%s%s", level ? " < " : "", caller->short_name);
        /* Lines of libc on the way to its own functions would only hide the program's. */
        if (*caller->file &&
            !(profile_is_internal(profile, site) && strncmp(caller->library, "libc.", 5) == 0))
            append_text(&text, " (%s:%u)", text_file_name(caller->file), caller->line);
        if (context->parent == NO_INDEX)
            return text;
        context = &profile->contexts.items[context->parent];
        const struct function *outer = &profile->functions.items[context->function];
        if (outer->mangled != caller->mangled)
            append_text(&text, " < %s", outer->short_name);
    }
    append_text(&text, " < ...");
    return text;
}
