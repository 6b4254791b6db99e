#include "profile/notices.h"

#include "base/text.h"
#include "common/filter.h"
#include "profile/coverage.h"
#include "profile/summary.h"

#include <string.h>

enum { NAMES_SHOWN = 6, NAME_BYTES_SHOWN = 60, REASONS_SHOWN = 4 };

#define ADD_NOTICE(notices, ...) ARRAY_PUSH(*(notices), format_text(__VA_ARGS__))

static void add_losses(struct notices *notices, const struct summary *summary)
{
    static const struct {
        uint32_t flag;
        const char *sentence;
    } by_flag[] = {
        { REC_LIMIT_REACHED, "a recording reached its size limit, so some calls have no caller or "
                             "time; raise AUDITPROF_MAX_MB" },
        { REC_STORAGE_FULL,
          "a recording could not grow (its file system is half full, or a resource limit or a "
          "sandbox stopped it), so some calls have no caller or time" },
        { PROCESS_OTHERS_LOST,
          "calls are missing, since some programs were not recorded: " NOTICES_NO_ROOM },
        { REC_TIMING_STOPPED, "timing stopped early in a process; its later calls were only "
                              "counted" },
        { REC_STUBS_EXHAUSTED, "a process had too many call sites; calls from some were only "
                               "counted, so profile fewer functions" },
    };
    for (size_t i = 0; i < LENGTH_OF(by_flag); i++)
        if (summary->process_flags & by_flag[i].flag)
            ADD_NOTICE(notices, "%s", by_flag[i].sentence);
    if (summary->lost_calls)
        ADD_NOTICE(notices, "%s call%s lost: there was no room to record the function",
                   figure_count(summary->lost_calls).text,
                   summary->lost_calls == 1 ? " was" : "s were");
    if (summary->lost_bindings)
        ADD_NOTICE(notices, "%s import%s could not be intercepted, so some calls were lost",
                   figure_count(summary->lost_bindings).text, text_plural(summary->lost_bindings));
    if (summary->modes & (summary->modes - 1))
        ADD_NOTICE(notices, "the recordings were made in different modes");
}

static void add_runs(struct notices *notices, const struct profile *profile)
{
    ARRAY_EACH (run, profile->runs) {
        if (run->exit_status) {
            ADD_NOTICE(notices, "the command failed, with status %d", run->exit_status);
            break;
        }
    }
    ARRAY_EACH (run, profile->runs) {
        if (run->input_count != profile->runs.items[0].input_count) {
            ADD_NOTICE(notices, "the inputs hold different numbers of runs");
            break;
        }
    }
}

const char *notices_cause(const struct note *note)
{
    switch (note->kind) {
    case REC_NOTE_ADDRESS_TAKEN:
        return "calls through a pointer, if any, are not counted";
    case REC_NOTE_NOT_PATCHED:
        return "some calls that skip the PLT are not counted";
    case REC_NOTE_ENTRY_SKIPPED:
        return "only calls through a PLT are counted";
    case REC_NOTE_LAUNCHED:
        return "started but not profiled (static, setuid, not found, or without LD_AUDIT)";
    default:
        return "not profiled by --functions";
    }
}

/* File names, as a search of PATH tries many folders. */
struct name_set {
    struct string_pool names;
    struct index_map members;
};

static struct index_key name_key(struct name_set *set, const char *path)
{
    return index_key_of(string_pool_intern(&set->names, text_file_name(path)));
}

static struct name_set recorded_programs(const struct profile *profile)
{
    struct name_set set = { 0 };
    ARRAY_EACH (process, profile->processes)
        index_map_intern(&set.members, name_key(&set, process->program), 0);
    return set;
}

static void name_set_free(struct name_set *set)
{
    index_map_free(&set->members);
    string_pool_free(&set->names);
}

bool *notices_open_notes(const struct profile *profile)
{
    struct name_set known = recorded_programs(profile);
    bool *open = allocate(profile->notes.count, sizeof *open);
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        open[i] = note->kind != REC_NOTE_LAUNCHED || *note->reason ||
                  index_map_intern(&known.members, name_key(&known, note->name), i + 1) == i + 1;
    }
    name_set_free(&known);
    return open;
}

static const char *name_to_show(const struct profile *profile, const struct note *note)
{
    if (note->kind == REC_NOTE_LAUNCHED)
        return text_file_name(note->name);
    if (strcmp(note->name, "*") == 0 && note->object != NO_INDEX)
        return profile->objects.items[note->object].name;
    return note->short_name;
}

/* A flag for each object: whether it is a program that ran, rather than a library. */
static bool *find_programs(const struct profile *profile)
{
    struct name_set programs = recorded_programs(profile);
    bool *is_program = allocate(profile->objects.count, sizeof *is_program);
    for (size_t i = 0; i < profile->objects.count; i++) {
        struct index_key key = name_key(&programs, profile->objects.items[i].name);
        is_program[i] = index_map_find(&programs.members, key) != NO_INDEX;
    }
    name_set_free(&programs);
    return is_program;
}

/* One sentence for the open notes that are like `first`, which it closes. */
static void add_notes_like(struct notices *notices, const struct profile *profile,
                           const struct note *first, const bool *is_program, bool *open)
{
    struct index_map named = { 0 };
    char *sentence =
        format_text("%s%s%s: ", notices_cause(first), *first->reason ? ", " : "", first->reason);
    /* Users know their program's own imports better than its libraries'. */
    for (int programs_only = 1; programs_only >= 0; programs_only--) {
        for (size_t i = 0; i < profile->notes.count; i++) {
            const struct note *note = &profile->notes.items[i];
            if (!open[i] || note->kind != first->kind || note->reason != first->reason ||
                (programs_only && (note->object == NO_INDEX || !is_program[note->object])))
                continue;
            open[i] = false;
            const char *name = name_to_show(profile, note);
            size_t place = named.count;
            if (index_map_intern(&named, index_key_of(name), place) == place && place < NAMES_SHOWN)
                append_text(&sentence, "%s%.*s", place ? ", " : "", NAME_BYTES_SHOWN, name);
        }
    }
    if (named.count > NAMES_SHOWN)
        append_text(&sentence, " and %s more (see --unseen)",
                    figure_count(named.count - NAMES_SHOWN).text);
    ARRAY_PUSH(*notices, sentence);
    index_map_free(&named);
}

/* A gap deserves one if the user asked for the function, or if it keeps the commonest counts from
   being right. Any other is in --unseen, and marks its function's row. Large libraries always have
   a few, and a notice in every run would teach users to skip all notices. */
static bool deserves_notice(const struct profile *profile, const struct note *note)
{
    if (note->kind == REC_NOTE_ADDRESS_TAKEN)
        return false;
    if (note->kind != REC_NOTE_ENTRY_SKIPPED)
        return true;
    bool is_named = false;
    for (size_t i = 0; !is_named && i < profile->processes.count; i++)
        is_named = strstr(profile->processes.items[i].include, note->name);
    return is_named || filter_matches("malloc,free,read,write", note->name, NULL);
}

/* Whoever asks for '*' did not mean the odd few that cannot be patched, and can do nothing there.
 */
static bool was_swept_up(const struct profile *profile, const struct note *note)
{
    if (note->kind != REC_NOTE_PLAN_SKIPPED || note->object == NO_INDEX ||
        strcmp(note->name, "*") == 0)
        return false;
    ARRAY_EACH (process, profile->processes)
        if (filter_matches(process->planned, "", profile->objects.items[note->object].path))
            return true;
    return false;
}

static void add_notes(struct notices *notices, const struct profile *profile)
{
    bool *open = notices_open_notes(profile), *is_program = find_programs(profile);
    for (size_t i = 0; i < profile->notes.count; i++)
        open[i] &= deserves_notice(profile, &profile->notes.items[i]);
    size_t sentences[REC_NOTE_ENTRY_SKIPPED + 1] = { 0 }, others = 0;
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        if (open[i] && !was_swept_up(profile, note) && sentences[note->kind]++ < REASONS_SHOWN)
            add_notes_like(notices, profile, note, is_program, open);
        else
            others += open[i];
    }
    if (others)
        ADD_NOTICE(notices, "--unseen lists %s function%s that could not be profiled",
                   figure_count(others).text, text_plural(others));
    free(is_program);
    free(open);
}

struct notices notices_of(const struct profile *profile)
{
    struct notices notices = { 0 };
    struct summary summary = summary_of(profile, NO_INDEX);
    add_runs(&notices, profile);
    add_losses(&notices, &summary);
    add_notes(&notices, profile);
    return notices;
}

struct notices notices_with_marks(const struct profile *profile)
{
    struct notices notices = notices_of(profile);
    char *names = NULL;
    ARRAY_EACH (function, profile->functions)
        if (coverage_may_be_short(profile, function))
            append_text(&names, "%s%s", names ? ", " : "", function->short_name);
    if (names)
        ADD_NOTICE(&notices, "these counts may be short: %s", names);
    free(names);
    return notices;
}

void notices_free(struct notices *notices)
{
    ARRAY_EACH (sentence, *notices)
        free(*sentence);
    ARRAY_FREE(*notices);
}
