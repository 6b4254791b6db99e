#include "formats/trace.h"

#include "formats/json_value.h"
#include "profile/coverage.h"
#include "profile/slow_calls.h"

struct writer {
    FILE *stream;
    const struct profile *profile;
    uint64_t zero_unix_ns;
    size_t event_count;
    uint64_t last_start;       /* of the thread's latest event */
    ARRAY(uint64_t) open_ends; /* of the thread's events that have begun, the outermost first */
};

static void write_event(struct writer *writer, json_t *event)
{
    fputs(writer->event_count++ ? ",\n" : "\n", writer->stream);
    json_dumpf(event, writer->stream, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

static void write_name(struct writer *writer, const struct slow_call *call, const char *kind,
                       const char *name)
{
    if (*name)
        write_event(writer, json_pack("{sssssIsIs{so}}", "name", kind, "ph", "M", "pid",
                                      (json_int_t)call->pid, "tid", (json_int_t)call->tid, "args",
                                      "name", json_text(name)));
}

static json_t *details_of(const struct profile *profile, const struct slow_call *call)
{
    char *callers = slow_call_callers(profile, call);
    json_t *details = json_pack("{sosIsbsb}", "callers", json_text(callers), "duration_ns",
                                (json_int_t)call->duration_ns, "in_progress",
                                (call->flags & SLOW_CALL_IN_PROGRESS) != 0, "estimated",
                                (call->flags & SLOW_CALL_ESTIMATED) != 0);
    free(callers);
    if (coverage_may_be_short(
            profile, &profile->functions.items[slow_call_context(profile, call)->function]))
        json_object_set_new(details, "undercounted", json_true());
    if (slow_call_state(call)) {
        json_object_set_new(details, "state", json_string(slow_call_state(call)));
        json_object_set_new(details, "wait_ns", json_integer((json_int_t)call->wait_ns));
    }
    return details;
}

/* Readers drop an event that only partly overlaps another, as one with an estimated start may. It
   moves to the inside or the outside of the other, whichever holds more of it. */
static void nest(struct writer *writer, uint64_t *start, uint64_t *end)
{
    *start = *start > writer->last_start ? *start : writer->last_start;
    *end = *end > *start ? *end : *start;
    uint64_t middle = *start + (*end - *start) / 2;
    for (; writer->open_ends.count; writer->open_ends.count--) {
        uint64_t open_end = writer->open_ends.items[writer->open_ends.count - 1];
        if (open_end > middle) {
            *end = *end < open_end ? *end : open_end;
            break;
        }
        *start = *start > open_end ? *start : open_end;
    }
    writer->last_start = *start;
    ARRAY_PUSH(writer->open_ends, *end);
}

static void write_call(struct writer *writer, const struct slow_call *call)
{
    const struct profile *profile = writer->profile;
    const struct function *function =
        &profile->functions.items[slow_call_context(profile, call)->function];
    uint64_t start = saturating_difference(call->start_unix_ns, writer->zero_unix_ns);
    uint64_t end = start + call->duration_ns;
    nest(writer, &start, &end);
    write_event(writer,
                json_pack("{sososssfsfsIsIso}", "name", json_text(function->name), "cat",
                          json_text(function->library), "ph", "X", "ts", (double)start / 1e3, "dur",
                          (double)(end - start) / 1e3, "pid", (json_int_t)call->pid, "tid",
                          (json_int_t)call->tid, "args", details_of(profile, call)));
}

void trace_write(FILE *stream, const struct profile *profile, const bool *selected)
{
    struct writer writer = { .stream = stream, .profile = profile, .zero_unix_ns = UINT64_MAX };
    ARRAY_EACH (run, profile->runs)
        if (run->start_unix_ns < writer.zero_unix_ns)
            writer.zero_unix_ns = run->start_unix_ns;
    ARRAY(struct slow_call) calls = { 0 };
    ARRAY_EACH (call, profile->slow_calls)
        if (selected[slow_call_context(profile, call)->site])
            ARRAY_PUSH(calls, *call);
    if (calls.count)
        qsort(calls.items, calls.count, sizeof *calls.items, slow_call_compare_starts);

    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    ARRAY_EACH (call, calls) {
        if (call == calls.items || call[-1].pid != call->pid) {
            const char *program =
                profile_process_of(profile, slow_call_context(profile, call))->program;
            write_name(&writer, call, "process_name", text_file_name(program));
        }
        if (call == calls.items || call[-1].pid != call->pid || call[-1].tid != call->tid) {
            write_name(&writer, call, "thread_name", call->thread_name);
            writer.last_start = writer.open_ends.count = 0;
        }
        write_call(&writer, call);
    }
    fputs("\n]}\n", stream);
    ARRAY_FREE(writer.open_ends);
    ARRAY_FREE(calls);
}
