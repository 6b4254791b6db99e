#include "files/saved_layout.h"

#include "profile/profile.h"

#define FIELD(field_kind, type, member, ...)                           \
    {                                                                  \
        .kind = (field_kind), .offset = offsetof(struct type, member), \
        .bytes = sizeof((struct type *)0)->member, __VA_ARGS__         \
    }
#define NUMBER(type, member) FIELD(SAVED_NUMBER, type, member, .most = 0)
#define NUMBER_SINCE(version, type, member) FIELD(SAVED_NUMBER, type, member, .since = (version))
#define CHOICE(type, member, last) FIELD(SAVED_NUMBER, type, member, .most = (last))
#define TEXT(type, member) FIELD(SAVED_TEXT, type, member, .optional = false)
#define OPTIONAL_TEXT(type, member) FIELD(SAVED_TEXT, type, member, .optional = true)
#define INDEX(type, member, of) FIELD(SAVED_INDEX, type, member, .table = (of))
#define OPTIONAL_INDEX(type, member, of) \
    FIELD(SAVED_INDEX, type, member, .table = (of), .optional = true)

static const struct saved_field run_fields[] = {
    TEXT(run, program),       NUMBER(run, start_unix_ns),  NUMBER(run, wall_ns),
    NUMBER(run, input_count), NUMBER(run, other_commands), NUMBER(run, exit_status),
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
    CHOICE(process, mode, REC_MODE_COUNT),
    CHOICE(process, engine, REC_ENGINE_PLT),
    CHOICE(process, clock, REC_CLOCK_SYSCALL),
    NUMBER(process, machine),
    NUMBER(process, clock_step_ps),
    NUMBER(process, lost_calls),
    NUMBER(process, lost_bindings),
    { .kind = SAVED_END },
};

static const struct saved_field thread_fields[] = {
    INDEX(thread, process, SAVED_PROCESSES),
    NUMBER(thread, tid),
    NUMBER(thread, count),
    NUMBER(thread, active_ns),
    NUMBER(thread, overhead_ns),
    { .kind = SAVED_END },
};

static const struct saved_field object_fields[] = {
    TEXT(object, path),
    TEXT(object, build_id),
    { .kind = SAVED_END },
};

static const struct saved_field function_fields[] = {
    TEXT(function, mangled), INDEX(function, object, SAVED_OBJECTS),
    NUMBER(function, flags), NUMBER_SINCE(2, function, address),
    { .kind = SAVED_END },
};

static const struct saved_field site_fields[] = {
    CHOICE(site, kind, SITE_FOLDED),
    INDEX(site, function, SAVED_FUNCTIONS),
    OPTIONAL_INDEX(site, object, SAVED_OBJECTS),
    OPTIONAL_INDEX(site, from_object, SAVED_OBJECTS),
    OPTIONAL_INDEX(site, tail_caller, SAVED_FUNCTIONS),
    NUMBER(site, return_address),
    OPTIONAL_TEXT(site, source.mangled),
    OPTIONAL_TEXT(site, source.library),
    OPTIONAL_TEXT(site, source.file),
    NUMBER(site, source.line),
    CHOICE(site, source.route, ROUTE_TAIL_CALL),
    NUMBER(site, source.address),
    { .kind = SAVED_END },
};

static const struct saved_field note_fields[] = {
    CHOICE(note, kind, REC_NOTE_ENTRY_SKIPPED),
    OPTIONAL_INDEX(note, object, SAVED_OBJECTS),
    TEXT(note, name),
    TEXT(note, reason),
    { .kind = SAVED_END },
};

static const struct saved_field context_fields[] = {
    INDEX(context, thread, SAVED_THREADS),
    OPTIONAL_INDEX(context, parent, SAVED_CONTEXTS),
    INDEX(context, site, SAVED_SITES),
    NUMBER(context, figures.flags),
    NUMBER(context, figures.calls),
    NUMBER(context, figures.timed_calls),
    NUMBER(context, figures.unfinished_calls),
    NUMBER(context, figures.total_ns),
    NUMBER(context, figures.self_ns),
    NUMBER(context, figures.timed_ns),
    NUMBER(context, figures.min_ns),
    NUMBER(context, figures.max_ns),
    { .kind = SAVED_END },
};

const struct saved_field *const saved_fields[SAVED_TABLES] = {
    [SAVED_RUNS] = run_fields,           [SAVED_PROCESSES] = process_fields,
    [SAVED_THREADS] = thread_fields,     [SAVED_OBJECTS] = object_fields,
    [SAVED_FUNCTIONS] = function_fields, [SAVED_SITES] = site_fields,
    [SAVED_NOTES] = note_fields,         [SAVED_CONTEXTS] = context_fields,
};
