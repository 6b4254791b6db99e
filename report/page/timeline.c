#include "page/timeline.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "profile/idle.h"
#include "profile/slow_calls.h"

#include <inttypes.h>

/* Texts that many calls share. */
struct text_list {
    json_t *texts;
    struct index_map indexes;
};

static uint32_t lane_of(struct text_list *lanes, const struct profile *profile,
                        const struct slow_call *call)
{
    const struct process *process = profile_process_of(profile, slow_call_context(profile, call));
    uint32_t count = json_array_size(lanes->texts);
    uint32_t lane = index_map_intern(
        &lanes->indexes, (struct index_key){ call->pid, call->tid, process->run }, count);
    if (lane == count) {
        const char *name =
            *call->thread_name ? call->thread_name : text_file_name(process->program);
        char *label = format_text("%s %" PRIu32, name, call->tid);
        if (profile->runs.count > 1)
            append_text(&label, ", run %" PRIu32, process->run + 1);
        json_array_append_new(lanes->texts, json_text(label));
        free(label);
    }
    return lane;
}

static uint32_t callers_of(struct text_list *paths, const struct profile *profile,
                           const struct slow_call *call)
{
    uint32_t count = json_array_size(paths->texts);
    uint32_t path = index_map_intern(&paths->indexes,
                                     (struct index_key){ call->context, call->caller, 0 }, count);
    if (path == count) {
        char *callers = slow_call_callers(profile, call);
        json_array_append_new(paths->texts, json_text(callers));
        free(callers);
    }
    return path;
}

void timeline_write(FILE *stream, const struct contents *contents)
{
    const struct profile *profile = contents->counted.profile;
    struct text_list lanes = { .texts = json_array() }, paths = { .texts = json_array() };
    bool *idle = idle_contexts(profile);
    const char *separator = "";
    fputs("{\"calls\":[", stream);
    ARRAY_EACH (call, profile->slow_calls) {
        const struct context *context = slow_call_context(profile, call);
        if (!contents->counted.selected[context->site])
            continue;
        const char *state = idle[call->context] ? "idle" : slow_call_state(call);
        data_write(stream, separator,
                   json_pack("{sisisisisIsIsssbsb}", "site", (int)context->site, "thread",
                             (int)context->thread, "lane", (int)lane_of(&lanes, profile, call),
                             "callers", (int)callers_of(&paths, profile, call), "start",
                             (json_int_t)slow_call_start_ns(profile, call), "duration",
                             (json_int_t)call->duration_ns, "state", state ? state : "",
                             "estimated", (call->flags & SLOW_CALL_ESTIMATED) != 0, "unfinished",
                             (call->flags & SLOW_CALL_IN_PROGRESS) != 0));
        separator = ",";
    }
    data_write(stream, "],\"lanes\":", lanes.texts);
    data_write(stream, ",\"callers\":", paths.texts);
    fputc('}', stream);
    index_map_free(&lanes.indexes);
    index_map_free(&paths.indexes);
    free(idle);
}
