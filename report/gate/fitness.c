#include "gate/fitness.h"

#include "base/text.h"
#include "common/filter.h"
#include "profile/notices.h"

#include <elf.h>
#include <string.h>

static void check_runs(struct verdict *verdict, const struct profile *profile, const char *whose)
{
    bool *made_calls = allocate(profile->runs.count, sizeof *made_calls);
    ARRAY_EACH (context, profile->contexts)
        made_calls[profile_process_of(profile, context)->run] |= context->figures.calls > 0;

    size_t refusals = verdict->refusals.count;
    for (size_t i = 0; i < profile->runs.count && verdict->refusals.count == refusals; i++) {
        const struct run *run = &profile->runs.items[i];
        const char *which = profile->runs.count > 1
                                ? verdict_format(verdict, "run %zu of %s", i + 1, whose)
                                : whose;
        if (run->exit_status)
            VERDICT_REFUSE(verdict, "in %s the command failed, with status %d", which,
                           run->exit_status);
        else if (!made_calls[i])
            VERDICT_REFUSE(verdict, "%s is empty: it recorded no calls", which);
        else if (run->input_count != profile->runs.items[0].input_count)
            VERDICT_REFUSE(verdict, "%s merges inputs with different numbers of repeats", whose);
    }
    if (!profile->runs.count)
        VERDICT_REFUSE(verdict, "%s is empty: it holds no run", whose);
    free(made_calls);
}

void fitness_check(struct verdict *verdict, const struct tallies *tallies, const char *whose)
{
    const struct summary *summary = &tallies->summary;
    check_runs(verdict, tallies->profile, whose);
    if (summary->lost_calls || summary->lost_bindings ||
        (summary->process_flags & PROCESS_OTHERS_LOST))
        VERDICT_REFUSE(verdict,
                       "%s lost counts; record it again with more room (--max-mb, or "
                       "AUDITPROF_OUTPUT on a larger file system)",
                       whose);
    if (summary->process_flags & PROCESS_RUNNING)
        VERDICT_CAVEAT(verdict, "A process of %s was still running, so its figures are not final.",
                       whose);
}

enum setting { ENGINE, INCLUDE, EXCLUDE, FROM, FUNCTIONS, ARCHITECTURE, SETTING_COUNT };

static const char *const setting_names[SETTING_COUNT] = {
    "engine", "include filter", "exclude filter", "from filter", "--functions", "architecture",
};

static const char *architecture_name(uint16_t machine)
{
    return machine == EM_X86_64    ? "x86-64"
           : machine == EM_AARCH64 ? "AArch64"
           : machine == EM_ARM     ? "ARM"
                                   : "unknown";
}

static const char *setting_of(const struct process *process, enum setting setting)
{
    const char *values[SETTING_COUNT] = {
        [ENGINE] = process->engine == REC_ENGINE_PLT ? "plt" : "stubs",
        [INCLUDE] = process->include,
        [EXCLUDE] = process->exclude,
        [FROM] = process->from,
        [FUNCTIONS] = process->planned,
        [ARCHITECTURE] = architecture_name(process->machine),
    };
    return values[setting];
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The items of the setting in all processes, sorted and each once: a filter's order means nothing.
 */
static const char *describe_setting(struct verdict *verdict, const struct profile *profile,
                                    enum setting setting)
{
    ARRAY(const char *) items = { 0 };
    ARRAY_EACH (process, profile->processes) {
        const char *list = setting_of(process, setting);
        do {
            int length = (int)strcspn(list += strspn(list, ", "), ",");
            ARRAY_PUSH(items, length ? verdict_format(verdict, "\"%.*s\"", length, list)
                                     : verdict_format(verdict, "not set"));
            list += length;
        } while (list[strspn(list, ", ")]);
    }
    if (items.count)
        qsort(items.items, items.count, sizeof *items.items, compare_texts);

    char *text = format_text("%s", "");
    for (size_t i = 0; i < items.count; i++)
        if (!i || items.items[i] != items.items[i - 1])
            append_text(&text, "%s%s", i ? ", " : "", items.items[i]);
    ARRAY_FREE(items);
    return string_pool_take(&verdict->strings, text);
}

static void check_settings(struct verdict *verdict, const struct profile *before,
                           const struct profile *after)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *was = describe_setting(verdict, before, setting);
        const char *is = describe_setting(verdict, after, setting);
        if (was != is)
            VERDICT_REFUSE(
                verdict,
                "the %s is %.200s in the baseline and %.200s in the profile; record both "
                "in the same way",
                setting_names[setting], was, is);
    }
}

/* A function of `before` that the first process of `after` would not have recorded; or NULL. */
static const struct function *filtered_out(const struct tallies *before,
                                           const struct profile *after)
{
    const struct process *process = after->processes.items;
    ARRAY_EACH (tally, before->tallies) {
        const struct function *function = &before->profile->functions.items[tally->function];
        const char *library = *function->library ? function->library : NULL;
        if ((*process->include && !*process->planned &&
             !filter_matches(process->include, function->mangled, library)) ||
            (*process->exclude && library &&
             filter_matches(process->exclude, function->mangled, library)))
            return function;
    }
    return NULL;
}

static void check_against_table(struct verdict *verdict, const struct tallies *before,
                                const struct tallies *after)
{
    const struct function *function = filtered_out(before, after->profile);
    if (function)
        VERDICT_REFUSE(
            verdict,
            "the baseline has %.200s, which the profile's filter leaves out; record both "
            "in the same way",
            function->name);
    else if (fitness_is_filtered(after->profile))
        VERDICT_CAVEAT(verdict, "The profile was recorded with a filter, and a CSV file does not "
                                "say whether it had the same one.");
}

static bool is_lost_child(const struct profile *profile, const bool *open, size_t note)
{
    return open[note] && profile->notes.items[note].kind == REC_NOTE_LAUNCHED;
}

/* The name of a program that was started and not profiled, unless that is so in `other` too. */
static const char *lost_child(const struct profile *profile, const struct profile *other)
{
    struct string_pool names = { 0 };
    struct index_map lost_there = { 0 };
    bool *open = other ? notices_open_notes(other) : NULL;
    for (size_t i = 0; other && i < other->notes.count; i++)
        if (is_lost_child(other, open, i))
            index_map_intern(&lost_there,
                             index_key_of(string_pool_intern(
                                 &names, text_file_name(other->notes.items[i].name))),
                             0);
    free(open);

    const char *lost = NULL;
    open = notices_open_notes(profile);
    for (size_t i = 0; !lost && i < profile->notes.count; i++) {
        const char *name = text_file_name(profile->notes.items[i].name);
        if (is_lost_child(profile, open, i) &&
            index_map_find(&lost_there, index_key_of(string_pool_intern(&names, name))) == NO_INDEX)
            lost = name;
    }
    free(open);
    index_map_free(&lost_there);
    string_pool_free(&names);
    return lost;
}

void fitness_check_children(struct verdict *verdict, const struct profile *profile, bool has_from)
{
    const char *child = lost_child(profile, NULL);
    if (child && !has_from && !*profile->processes.items[0].from)
        VERDICT_DOUBT(verdict,
                      "cannot judge the calls of %.200s, which was started and not profiled; name "
                      "the programs to judge with --from",
                      child);
}

static void check_same_children(struct verdict *verdict, const struct profile *before,
                                const struct profile *after)
{
    const char *only_before = lost_child(before, after), *only_after = lost_child(after, before);
    if (only_before || only_after)
        VERDICT_REFUSE(verdict, "only in the %s, %.200s was started and not profiled",
                       only_after ? "profile" : "baseline", only_after ? only_after : only_before);
}

void fitness_check_alike(struct verdict *verdict, const struct tallies *before,
                         const struct tallies *after, bool from_table)
{
    if (!before->tallies.count && !after->tallies.count)
        VERDICT_REFUSE(verdict, "--include, --exclude and --from leave no function to compare");
    if (from_table) {
        check_against_table(verdict, before, after);
        return;
    }
    if (fitness_is_version_1(after->profile) && !fitness_is_version_1(before->profile))
        VERDICT_REFUSE(verdict, "the profile is from version 1.0, which saw fewer calls than the "
                                "baseline's version does; record it again");
    check_settings(verdict, before->profile, after->profile);
    check_same_children(verdict, before->profile, after->profile);
    uint32_t inputs_before = before->profile->runs.items[0].input_count;
    uint32_t inputs_after = after->profile->runs.items[0].input_count;
    if (inputs_before != inputs_after)
        VERDICT_CAVEAT(verdict,
                       "The baseline adds up %u input%s and the profile %u: check that "
                       "both cover the same work.",
                       inputs_before, text_plural(inputs_before), inputs_after);
}

bool fitness_is_filtered(const struct profile *profile)
{
    ARRAY_EACH (process, profile->processes)
        if (*process->include || *process->exclude || *process->from)
            return true;
    return false;
}

bool fitness_has_times(const struct tallies *tallies)
{
    return tallies->summary.modes != 1U << REC_MODE_COUNT;
}

bool fitness_lost_times(const struct tallies *tallies)
{
    return tallies->summary.process_flags &
           (REC_LIMIT_REACHED | REC_STORAGE_FULL | REC_TIMING_STOPPED | REC_STUBS_EXHAUSTED);
}

bool fitness_is_version_1(const struct profile *profile)
{
    ARRAY_EACH (process, profile->processes)
        if (process->version < 2)
            return true;
    return false;
}

bool fitness_sees_only_plt(const struct profile *profile)
{
    return fitness_is_version_1(profile) || profile->processes.items[0].engine == REC_ENGINE_PLT;
}

const char *fitness_why_times_differ(const struct tallies *before, const struct tallies *after,
                                     bool from_table)
{
    if (!fitness_has_times(after) || (!from_table && !fitness_has_times(before)))
        return "the mode \"count\" measures none";
    if (from_table)
        return NULL;
    if (fitness_is_version_1(before->profile) != fitness_is_version_1(after->profile))
        return "the baseline is from version 1.0; record it again";
    if (before->summary.modes != after->summary.modes)
        return "the two sides were recorded in different modes";
    if (fitness_lost_times(before) || fitness_lost_times(after))
        return "some calls could not be timed; record with more room (--max-mb)";
    return NULL;
}
