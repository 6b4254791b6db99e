#include "files/saved_layout.h"

#include "profile/profile.h"

#define FIELD(field_kind, type, member, ...)                           \
    {                                                                  \
        .kind = (field_kind), .offset = offsetof(struct type, member), \
        .bytes = sizeof((struct type *)0)->member, __VA_ARGS__         \
    }
#define NUMBER(type, member) FIELD(SAVED_NUMBER, type, member, .most = 0)
#define NUMBER_SINCE(version, type, member) FIELD(SAVED_NUMBER, type, member, .since = (version))
#define UP_TO(type, member, last) FIELD(SAVED_NUMBER, type, member, .most = (last))
#define TEXT(type, member) FIELD(SAVED_TEXT, type, member, .optional = false)
#define OPTIONAL_TEXT(type, member) FIELD(SAVED_TEXT, type, member, .optional = true)
#define TEXT_SINCE(version, type, member) FIELD(SAVED_TEXT, type, member, .since = (version))
#define INDEX(type, member, of) FIELD(SAVED_INDEX, type, member, .table = (of))
#define OPTIONAL_INDEX(type, member, of) \
    FIELD(SAVED_INDEX, type, member, .table = (of), .optional = true)
#define FIGURES(type)                                                                            \
    NUMBER(type, figures.flags), NUMBER(type, figures.calls), NUMBER(type, figures.timed_calls), \
        NUMBER(type, figures.unfinished_calls), NUMBER(type, figures.total_ns),                  \
        NUMBER(type, figures.self_ns), NUMBER(type, figures.timed_ns),                           \
        NUMBER(type, figures.min_ns), NUMBER(type, figures.max_ns),                              \
        NUMBER_SINCE(2, type, figures.wait_ns), NUMBER_SINCE(2, type, figures.preempted_ns),     \
        NUMBER_SINCE(2, type, figures.faults), NUMBER_SINCE(2, type, figures.bytes),             \
        NUMBER_SINCE(2, type, figures.errors),                                                   \
        FIELD(SAVED_HISTOGRAM, type, figures.latency, .since = 0)

static const struct saved_field run_fields[] = {
    TEXT(run, program),
    NUMBER(run, start_unix_ns),
    NUMBER(run, wall_ns),
    NUMBER(run, input_count),
    NUMBER(run, other_commands),
    NUMBER(run, exit_status),
    NUMBER_SINCE(2, run, elapsed_ns),
    NUMBER_SINCE(2, run, cpu_ns),
    NUMBER_SINCE(2, run, peak_bytes),
    FIELD(SAVED_NUMBER, run, sampling, .most = SAMPLING_ALL, .since = 2),
    NUMBER_SINCE(2, run, sample_count),
    NUMBER_SINCE(2, run, queued_ns),
    { .kind = SAVED_END },
};

static const struct saved_field process_fields[] = {
    INDEX(process, run, SAVED_RUNS),
    NUMBER(process, pid),
    NUMBER(process, count),
    NUMBER(process, flags),
    NUMBER(process, birth),
    NUMBER(process, start_unix_ns),
    TEXT(process, program),
    TEXT(process, include),
    TEXT(process, exclude),
    TEXT(process, from),
    TEXT(process, planned),
    UP_TO(process, mode, REC_MODE_COUNT),
    UP_TO(process, engine, REC_ENGINE_PLT),
    UP_TO(process, clock, REC_CLOCK_SYSCALL),
    NUMBER(process, machine),
    NUMBER(process, clock_step_ps),
    NUMBER(process, lost_calls),
    NUMBER(process, lost_bindings),
    NUMBER_SINCE(2, process, version),
    NUMBER_SINCE(2, process, cpu_ns),
    NUMBER_SINCE(2, process, loading_ns),
    NUMBER_SINCE(2, process, setup_ns),
    NUMBER_SINCE(2, process, peak_bytes),
    { .kind = SAVED_END },
};

static const struct saved_field thread_fields[] = {
    INDEX(thread, process, SAVED_PROCESSES),
    NUMBER(thread, tid),
    NUMBER(thread, count),
    NUMBER(thread, active_ns),
    NUMBER(thread, overhead_ns),
    TEXT_SINCE(2, thread, name),
    NUMBER_SINCE(2, thread, cpu_ns),
    NUMBER_SINCE(2, thread, faults),
    NUMBER_SINCE(2, thread, held_ns),
    { .kind = SAVED_END },
};

static const struct saved_field object_fields[] = {
    TEXT(object, path),
    TEXT(object, build_id),
    TEXT_SINCE(2, object, problem),
    NUMBER_SINCE(2, object, is_stripped_program),
    { .kind = SAVED_END },
};

static const struct saved_field function_fields[] = {
    TEXT(function, mangled), INDEX(function, object, SAVED_OBJECTS),
    NUMBER(function, flags), NUMBER_SINCE(2, function, address),
    { .kind = SAVED_END },
};

static const struct saved_field site_fields[] = {
    UP_TO(site, kind, SITE_FOLDED),
    INDEX(site, function, SAVED_FUNCTIONS),
    OPTIONAL_INDEX(site, object, SAVED_OBJECTS),
    OPTIONAL_INDEX(site, from_object, SAVED_OBJECTS),
    OPTIONAL_INDEX(site, tail_caller, SAVED_FUNCTIONS),
    NUMBER(site, return_address),
    OPTIONAL_TEXT(site, source.mangled),
    OPTIONAL_TEXT(site, source.library),
    OPTIONAL_TEXT(site, source.file),
    NUMBER(site, source.line),
    UP_TO(site, source.route, ROUTE_TAIL_CALL),
    NUMBER(site, source.address),
    { .kind = SAVED_END },
};

static const struct saved_field note_fields[] = {
    UP_TO(note, kind, REC_NOTE_ENTRY_SKIPPED),
    OPTIONAL_INDEX(note, object, SAVED_OBJECTS),
    TEXT(note, name),
    TEXT(note, reason),
    { .kind = SAVED_END },
};

static const struct saved_field context_fields[] = {
    INDEX(context, thread, SAVED_THREADS),
    OPTIONAL_INDEX(context, parent, SAVED_CONTEXTS),
    INDEX(context, site, SAVED_SITES),
    FIGURES(context),
    { .kind = SAVED_END },
};

static const struct saved_field breakdown_fields[] = {
    UP_TO(breakdown, kind, BREAKDOWN_KINDS - 1),
    INDEX(breakdown, thread, SAVED_THREADS),
    OPTIONAL_INDEX(breakdown, site, SAVED_SITES),
    OPTIONAL_INDEX(breakdown, earlier_site, SAVED_SITES),
    OPTIONAL_INDEX(breakdown, object, SAVED_OBJECTS),
    NUMBER(breakdown, number),
    TEXT(breakdown, text),
    FIGURES(breakdown),
    { .kind = SAVED_END },
};

static const struct saved_field slow_call_fields[] = {
    INDEX(slow_call, context, SAVED_CONTEXTS),
    NUMBER(slow_call, pid),
    NUMBER(slow_call, tid),
    TEXT(slow_call, thread_name),
    NUMBER(slow_call, start_unix_ns),
    UP_TO(slow_call, duration_ns, INT64_MAX),
    UP_TO(slow_call, wait_ns, INT64_MAX),
    NUMBER(slow_call, flags),
    OPTIONAL_INDEX(slow_call, caller, SAVED_CALLERS),
    { .kind = SAVED_END },
};

static const struct saved_field place_fields[] = {
    UP_TO(place, kind, PLACE_PROFILER),
    INDEX(place, object, SAVED_OBJECTS),
    UP_TO(place, depth, PLACE_MAX_DEPTH),
    NUMBER(place, address),
    NUMBER(place, entry),
    OPTIONAL_TEXT(place, source.mangled),
    OPTIONAL_TEXT(place, source.library),
    OPTIONAL_TEXT(place, source.file),
    NUMBER(place, source.line),
    NUMBER(place, source.address),
    { .kind = SAVED_END },
};

static const struct saved_field sampled_thread_fields[] = {
    INDEX(sampled_thread, run, SAVED_RUNS),
    NUMBER(sampled_thread, pid),
    NUMBER(sampled_thread, tid),
    NUMBER(sampled_thread, start_unix_ns),
    TEXT(sampled_thread, program),
    TEXT(sampled_thread, name),
    { .kind = SAVED_END },
};

static const struct saved_field sample_fields[] = {
    INDEX(sample, thread, SAVED_SAMPLED_THREADS),
    OPTIONAL_INDEX(sample, parent, SAVED_SAMPLES),
    INDEX(sample, place, SAVED_PLACES),
    NUMBER(sample, cpu_ns),
    { .kind = SAVED_END },
};

static const struct saved_field caller_fields[] = {
    INDEX(caller, context, SAVED_CONTEXTS), OPTIONAL_INDEX(caller, inner, SAVED_CALLERS),
    INDEX(caller, place, SAVED_PLACES),     UP_TO(caller, call_parts, INT64_MAX),
    UP_TO(caller, bytes, INT64_MAX),        { .kind = SAVED_END },
};

#define TABLE(array, type, version)                                                  \
    {                                                                                \
        offsetof(struct profile, array), sizeof(struct type), type##_fields, version \
    }

const struct saved_layout saved_layouts[SAVED_TABLES] = {
    [SAVED_RUNS] = TABLE(runs, run, 1),
    [SAVED_PROCESSES] = TABLE(processes, process, 1),
    [SAVED_THREADS] = TABLE(threads, thread, 1),
    [SAVED_OBJECTS] = TABLE(objects, object, 1),
    [SAVED_FUNCTIONS] = TABLE(functions, function, 1),
    [SAVED_SITES] = TABLE(sites, site, 1),
    [SAVED_NOTES] = TABLE(notes, note, 1),
    [SAVED_CONTEXTS] = TABLE(contexts, context, 1),
    [SAVED_BREAKDOWNS] = TABLE(breakdowns, breakdown, 2),
    [SAVED_PLACES] = TABLE(places, place, 2),
    [SAVED_SAMPLED_THREADS] = TABLE(sampled_threads, sampled_thread, 2),
    [SAVED_SAMPLES] = TABLE(samples, sample, 2),
    [SAVED_CALLERS] = TABLE(callers, caller, 2),
    [SAVED_SLOW_CALLS] = TABLE(slow_calls, slow_call, 2),
};
