#include "views/slow_table.h"

#include "base/clock.h"
#include "common/filter.h"
#include "profile/idle.h"

#include <string.h>

enum { START_COLUMN = 2, SHORT_CALLERS_BYTES = 38 };

static const struct column columns[] = {
    { "symbol", NULL, COLUMN_TEXT, 0 },
    { "duration_ns", "Duration", COLUMN_NS, 0 },
    [START_COLUMN] = { "start_ns", "Start", COLUMN_NS, 0 },
    { NULL, "At", COLUMN_TEXT, 2 },
    { NULL, "State", COLUMN_TEXT, 0 },
    { NULL, "TID", COLUMN_ID, 1 },
    { "thread", "Thread", COLUMN_TEXT, 0 },
    { NULL, "Function", COLUMN_TEXT, 0 },
    { "caller", NULL, COLUMN_TEXT, 0 },
    { "callers", "Callers", COLUMN_TEXT, 0 },
    { "file", NULL, COLUMN_TEXT, 0 },
    { "line", NULL, COLUMN_ID, 0 },
    { "library", NULL, COLUMN_TEXT, 0 },
    { "mangled", NULL, COLUMN_TEXT, 0 },
    { "state", NULL, COLUMN_TEXT, 0 },
    { "cpu_ns", NULL, COLUMN_NS, 0 },
    { "wait_ns", NULL, COLUMN_NS, 0 },
    { "idle", NULL, COLUMN_ID, 0 },
    { "in_progress", NULL, COLUMN_ID, 0 },
    { "estimated", NULL, COLUMN_ID, 0 },
    { "start_unix_ns", NULL, COLUMN_ID, 0 },
    { "run", NULL, COLUMN_ID, 0 },
    { "pid", NULL, COLUMN_ID, 0 },
    { "tid", NULL, COLUMN_ID, 0 },
};

/* The innermost first: a context comes after its parent, and a recursive call is shorter. */
static int compare_nesting(const void *left, const void *right)
{
    const struct slow_call *a = left, *b = right;
    return a->context != b->context ? (a->context < b->context ? 1 : -1) : slow_call_compare(b, a);
}

static void find_depths(struct listed_calls *calls)
{
    qsort(calls->items, calls->count, sizeof *calls->items, compare_nesting);
    struct index_map threads = { 0 };
    uint32_t *depths = allocate(calls->count, sizeof *depths);
    ARRAY_EACH (listed, *calls)
        if (listed->call.flags & SLOW_CALL_IN_PROGRESS)
            listed->depth = depths[index_map_intern(&threads, listed->thread, threads.count)]++;
    free(depths);
    index_map_free(&threads);
}

/* A flag for each process image: an exec replaced it with a later one. To be freed. */
static bool *find_replaced(const struct profile *profile)
{
    bool *replaced = allocate(profile->processes.count, sizeof *replaced);
    struct index_map latest = { 0 };
    for (uint32_t i = profile->processes.count; i-- > 0;) {
        const struct process *process = &profile->processes.items[i];
        struct index_key key = { process->birth, process->pid, process->run };
        replaced[i] = process->pid && index_map_intern(&latest, key, i) != i;
    }
    index_map_free(&latest);
    return replaced;
}

/* A call by which a process image ended never returns, but nothing hangs in it. */
static bool is_way_out(const struct profile *profile, const struct slow_call *call,
                       const bool *replaced)
{
    const struct context *context = slow_call_context(profile, call);
    uint32_t process = profile->threads.items[context->thread].process;
    if (!(call->flags & SLOW_CALL_IN_PROGRESS))
        return false;
    return replaced[process] ||
           (!(profile->processes.items[process].flags & PROCESS_RUNNING) &&
            filter_words_match("exit _exit _Exit quick_exit ",
                               profile->functions.items[context->function].mangled));
}

struct listed_calls slow_table_list(const struct profile *profile, const bool *selected)
{
    struct listed_calls calls = { 0 };
    bool *idle = idle_contexts(profile), *replaced = find_replaced(profile);
    ARRAY_EACH (call, profile->slow_calls) {
        const struct context *context = slow_call_context(profile, call);
        if (selected[context->site] && !is_way_out(profile, call, replaced))
            ARRAY_PUSH(calls,
                       (struct listed_call){ .call = *call,
                                             .thread = { call->pid, call->tid, context->thread },
                                             .is_idle = idle[call->context] });
    }
    free(replaced);
    free(idle);
    if (calls.count) {
        find_depths(&calls);
        qsort(calls.items, calls.count, sizeof *calls.items, slow_call_compare);
    }
    return calls;
}

static const char *time_of_day(struct table *table, uint64_t unix_ns)
{
    time_t seconds = (time_t)(unix_ns / NS_PER_SECOND);
    struct tm parts;
    if (!localtime_r(&seconds, &parts))
        return NULL;
    return table_format(table, "%02d:%02d:%02d.%03d", parts.tm_hour, parts.tm_min, parts.tm_sec,
                        (int)(unix_ns % NS_PER_SECOND / NS_PER_MS));
}

static const char *state_for_people(struct table *table, const struct listed_call *listed,
                                    bool says_unfinished)
{
    const char *state = slow_call_state(&listed->call);
    if (listed->is_idle && !(state && listed->call.wait_ns <= listed->call.duration_ns / 2))
        state = "idle";
    if (!says_unfinished || !(listed->call.flags & SLOW_CALL_IN_PROGRESS))
        return state;
    return table_format(table, "%s%sunfinished", state ? state : "", state ? ", " : "");
}

/* Where room is short, the nearest callers stay whole. */
static struct cell callers_cell(struct table *table, const char *callers)
{
    const char *end = strstr(callers, " < ");
    for (const char *next;
         end && (next = strstr(end + 1, " < ")) && next - callers <= SHORT_CALLERS_BYTES;)
        end = next;
    return cell_name(callers, end && strlen(callers) > SHORT_CALLERS_BYTES
                                  ? table_format(table, "%.*s <..", (int)(end - callers), callers)
                                  : NULL);
}

static void add_row(struct table *table, const struct profile *profile,
                    const struct listed_call *listed, bool with_start)
{
    const struct slow_call *call = &listed->call;
    const struct context *context = slow_call_context(profile, call);
    const struct function *function = &profile->functions.items[context->function];
    const struct site_source *caller = &profile->sites.items[context->site].source;
    bool is_split = call->flags & SLOW_CALL_SPLIT;
    uint64_t cpu_ns = saturating_difference(call->duration_ns, call->wait_ns);
    struct cell duration = cell_if(!(call->flags & SLOW_CALL_CUT_OFF), call->duration_ns);
    struct cell start = cell_integer(slow_call_start_ns(profile, call));
    duration.estimate = start.estimate = call->flags & SLOW_CALL_ESTIMATED;
    struct cell name = cell_name(function->name, function->short_name);
    name.tone = listed->depth ? TONE_FAINT : TONE_PLAIN;
    name.indent = listed->depth > 0;
    const struct cell cells[LENGTH_OF(columns)] = {
        cell_text(function->name),
        duration,
        start,
        cell_text(time_of_day(table, call->start_unix_ns)),
        cell_text(state_for_people(table, listed, with_start)),
        cell_if_known(call->tid),
        cell_text(call->thread_name),
        name,
        cell_text(caller->name),
        callers_cell(table, string_pool_take(&table->strings, slow_call_callers(profile, call))),
        cell_text(caller->file),
        cell_if_known(caller->line),
        cell_text(function->library),
        cell_text(function->mangled),
        cell_text(slow_call_state(call)),
        cell_if(is_split, cpu_ns),
        cell_if(is_split, call->duration_ns - cpu_ns),
        cell_integer(listed->is_idle),
        cell_integer((call->flags & SLOW_CALL_IN_PROGRESS) != 0),
        cell_integer(duration.estimate),
        cell_integer(call->start_unix_ns),
        cell_integer(profile_process_of(profile, context)->run + 1),
        cell_if_known(call->pid),
        cell_if_known(call->tid),
    };
    for (size_t i = 0; i < LENGTH_OF(cells); i++)
        if (with_start || i != START_COLUMN)
            table_add(table, cells[i]);
}

void slow_table_fill(struct table *table, const struct profile *profile,
                     const struct listed_calls *calls, bool with_start)
{
    for (size_t i = 0; i < LENGTH_OF(columns); i++)
        if (with_start || i != START_COLUMN)
            table_add_columns(table, &columns[i], 1);
    uint32_t flags = 0;
    ARRAY_EACH (listed, *calls) {
        add_row(table, profile, listed, with_start);
        flags |= listed->call.flags;
    }
    if (flags & SLOW_CALL_CUT_OFF)
        TABLE_FOOTNOTE(table,
                       "A call has no duration if its process was killed at an unknown time.");
    if (flags & SLOW_CALL_ESTIMATED)
        TABLE_FOOTNOTE(table, "~ marks an estimate: the call's start was not read from the clock.");
}
