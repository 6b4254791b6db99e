#include "profile/slow_calls.h"

#include "base/text.h"
#include "profile/samples.h"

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

static bool is_in_libc(const struct site_source *source)
{
    return strncmp(source->library, "libc.", 5) == 0;
}

static void append_caller(char **text, const struct site_source *caller, bool with_line)
{
    append_text(text, "%s%s", *text ? " < " : "", caller->short_name);
    if (with_line && *caller->file)
        append_text(text, " (%s:%u)", text_file_name(caller->file), caller->line);
}

static char *walked_callers(const struct profile *profile, const struct slow_call *call)
{
    ARRAY(const struct place *) frames = { 0 }; /* the outermost first */
    for (uint32_t i = call->caller; i != NO_INDEX; i = profile->callers.items[i].inner) {
        const struct caller *caller = &profile->callers.items[i];
        const struct place *place = &profile->places.items[caller->place];
        /* What starts a program or a thread is always the same, and libc's ways past the function
           that was called would only hide the program's frames. */
        if (strcmp(place->source.mangled, "main") == 0)
            frames.count = 0;
        if (!is_in_libc(&place->source) ||
            (frames.count && !is_in_libc(&frames.items[frames.count - 1]->source)))
            ARRAY_PUSH(frames, place);
    }
    char *text = NULL;
    const struct site_source *latest =
        &profile->sites.items[slow_call_context(profile, call)->site].source;
    if (is_in_libc(latest) && frames.count)
        latest = NULL;
    else
        append_caller(&text, latest, !is_in_libc(latest));
    for (size_t i = frames.count; i-- > 0;) {
        for (const struct place *place = frames.items[i]; place;
             place = samples_inlined_at(profile, place)) {
            if (!latest || place->source.mangled != latest->mangled)
                append_caller(&text, &place->source, !is_in_libc(&place->source));
            latest = &place->source;
        }
    }
    ARRAY_FREE(frames);
    return text;
}

char *slow_call_callers(const struct profile *profile, const struct slow_call *call)
{
    if (call->caller != NO_INDEX && profile->callers.items[call->caller].inner != NO_INDEX)
        return walked_callers(profile, call);
    char *text = NULL;
    const struct context *context = slow_call_context(profile, call);
    for (int level = 0; level < MOST_LEVELS; level++) {
        const struct site *site = &profile->sites.items[context->site];
        const struct site_source *caller = &site->source;
        /* Lines of libc on the way to its own functions would only hide the program's. */
        append_caller(&text, caller, !(profile_is_internal(profile, site) && is_in_libc(caller)));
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
