/* What waited, and for which locks. */
#include "common/call_facts.h"
#include "query/selection.h"
#include "views/row_cells.h"
#include "views/rows.h"
#include "views/rows_table.h"
#include "views/views.h"

#include <inttypes.h>
#include <string.h>

enum {
    USUAL_ROWS = 20,
    SLIGHT_PARTS = 1000, /* a wait below one part in this many of the run is slight */
};

enum {
    VALUE_KIND = VALUE_OWN,
    VALUE_WAITED,
    VALUE_LONGEST,
    VALUE_IDLE,
    VALUE_PREEMPTED,
    VALUE_CONTENDED,
    VALUE_FREE,
    VALUE_LOCK,
    VALUE_LOCKS,
};

static const struct row_column columns[] = {
    ROW_THREAD_COLUMNS_FOR_PEOPLE,
    { BY_PATH, VALUE_PATH, { NULL, "Path", COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_SYMBOL, { "symbol", "Function", COLUMN_TEXT, 0 } },
    { BY_CODE, VALUE_LIBRARY, { "library", "Library", COLUMN_TEXT, 3 } },
    ROW_CALLER_COLUMNS_FOR_PEOPLE,
    { ALWAYS, VALUE_WAITED, { "wait_ns", "Wait", COLUMN_NS, 0 } },
    { ALWAYS, VALUE_CALLS, { "calls", "Calls", COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_CONTENDED, { "contended_calls", "Contended", COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_FREE, { "free_calls", NULL, COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_LONGEST, { "max_ns", "Longest", COLUMN_NS, 2 } },
    { ALWAYS, VALUE_KIND, { "kind", "Kind", COLUMN_TEXT, 1 } },
    { ALWAYS, VALUE_LOCK, { "lock", NULL, COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_LOCKS, { "locks", "Locks", COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_IDLE, { "idle_ns", NULL, COLUMN_NS, 0 } },
    { ALWAYS, VALUE_PREEMPTED, { "preempted_ns", NULL, COLUMN_NS, 0 } },
    { ALWAYS, VALUE_ESTIMATED, { "estimated", NULL, COLUMN_ID, 0 } },
    ROW_KEY_COLUMNS_FOR_PROGRAMS,
    { BY_THREAD, VALUE_THREAD_NAME, { "thread", NULL, COLUMN_TEXT, 0 } },
    { BY_PATH, VALUE_PATH, { "path", NULL, COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_UNDERCOUNTED, { "undercounted", NULL, COLUMN_ID, 0 } },
};

static uint64_t held_up_ns(const struct row *row, uint64_t slight_ns)
{
    uint64_t ns = saturating_difference(figures_blocked_ns(&row->figures), row->idle_ns);
    return ns > slight_ns ? ns : 0;
}

static int compare_waits(const void *left, const void *right, void *slight_ns)
{
    const struct row *a = left, *b = right;
    uint64_t a_ns = held_up_ns(a, *(uint64_t *)slight_ns),
             b_ns = held_up_ns(b, *(uint64_t *)slight_ns);
    if (a_ns == b_ns) {
        a_ns = a->figures.wait_ns;
        b_ns = b->figures.wait_ns;
    }
    if (a_ns != b_ns)
        return a_ns > b_ns ? -1 : 1;
    return (a->figures.calls < b->figures.calls) - (a->figures.calls > b->figures.calls);
}

/* First come the rows that held work up for a part of the run worth telling. Idle waits, parked
   threads, preemption and slight waits follow. */
static struct rows waits_rows(const struct profile *profile, unsigned keys, const bool *selected)
{
    struct rows rows = rows_group(profile, keys, selected);
    size_t kept = 0;
    ARRAY_EACH (row, rows) {
        if (row->figures.wait_ns || (keys & BY_LOCK))
            rows.items[kept++] = *row;
        else
            figures_free(&row->figures);
    }
    rows.count = kept;
    uint64_t slight_ns = summary_of(profile, NO_INDEX).wall_ns / SLIGHT_PARTS;
    if (rows.count)
        qsort_r(rows.items, rows.count, sizeof *rows.items, compare_waits, &slight_ns);
    return rows;
}

enum { NAMED_LOCKS = 3 };

/* The contended calls of one row. */
struct contention {
    uint64_t calls;
    size_t lock_count;
    const struct row *locks[NAMED_LOCKS]; /* those that were waited for longest */
};

struct contentions {
    const struct names *names;
    struct rows locks;
    struct index_map by_group;
    ARRAY(struct contention) rows;
};

static void find_contentions(struct contentions *found, const struct profile *profile,
                             unsigned keys, const bool *selected)
{
    found->locks = rows_of_breakdowns(profile, BREAKDOWN_LOCK, keys, selected);
    if (found->locks.count)
        qsort_r(found->locks.items, found->locks.count, sizeof(struct row), compare_waits,
                &(uint64_t){ 0 });
    ARRAY_EACH (lock, found->locks) {
        uint32_t index = index_map_intern(&found->by_group, (struct index_key){ .a = lock->group },
                                          found->rows.count);
        if (index >= found->rows.count)
            ARRAY_PUSH(found->rows, (struct contention){ 0 });
        struct contention *row = &found->rows.items[index];
        row->calls = saturating_sum(row->calls, lock->figures.calls);
        if (row->lock_count < NAMED_LOCKS)
            row->locks[row->lock_count] = lock;
        row->lock_count++;
    }
}

static struct contention contention_of(const struct contentions *all, const struct row *row)
{
    if (row->breakdown && row->breakdown->kind == BREAKDOWN_LOCK)
        return (struct contention){ row->figures.calls, 1, { row } };
    uint32_t index = index_map_find(&all->by_group, (struct index_key){ .a = row->group });
    return index == NO_INDEX ? (struct contention){ 0 } : all->rows.items[index];
}

static const char *lock_name(const struct row_subject *subject, const struct names *names,
                             const struct row *row)
{
    const struct breakdown *lock = row->breakdown;
    if (!*lock->text) {
        const char *object =
            lock->object == NO_INDEX ? "" : subject->profile->objects.items[lock->object].name;
        return table_format(subject->table, "%s%s0x%" PRIx64, object, *object ? "+" : "",
                            lock->number);
    }
    int length = (int)strcspn(lock->text, "+");
    char *symbol =
        names_spell(names, table_format(subject->table, "%.*s", length, lock->text), false);
    const char *name = table_format(subject->table, "%s%s", symbol, lock->text + length);
    free(symbol);
    return name;
}

static struct cell locks_cell(const struct row_subject *subject, const struct names *names,
                              const struct contention *contention)
{
    char *text = NULL;
    for (size_t i = 0; i < contention->lock_count && i < NAMED_LOCKS; i++) {
        const struct row *lock = contention->locks[i];
        append_text(&text, "%s%s", i ? ", " : "", lock_name(subject, names, lock));
        if (contention->lock_count > 1)
            append_text(&text, " %s", figure_duration((double)lock->figures.wait_ns).text);
    }
    if (contention->lock_count > NAMED_LOCKS)
        append_text(&text, ", %s more", figure_count(contention->lock_count - NAMED_LOCKS).text);
    struct cell cell = cell_text(string_pool_take(&subject->table->strings, text));
    if (contention->lock_count > 1)
        cell.short_text = table_format(subject->table, "%s, %s more",
                                       lock_name(subject, names, contention->locks[0]),
                                       figure_count(contention->lock_count - 1).text);
    return cell;
}

static struct cell own_cell(const struct row_subject *subject, unsigned value, const void *data)
{
    const struct contentions *all = data;
    const struct row *row = subject->row;
    struct contention contention = contention_of(all, row);
    bool locks = (subject->keys & BY_FUNCTION) &&
                 call_facts_of(subject->function->mangled)->role == ROLE_LOCKS;
    /* A call is tallied for its lock when it returns. */
    if (locks)
        contention.calls = saturating_sum(contention.calls, row->figures.unfinished_calls);
    switch (value) {
    case VALUE_LONGEST:
        return cell_if(figures_have_extremes(&row->figures) &&
                           !figures_are_mostly_unfinished(&row->figures),
                       row->figures.max_ns);
    case VALUE_WAITED: {
        struct cell cell = cell_integer(row->figures.wait_ns);
        cell.estimate = figures_are_estimates(row->figures.flags);
        return cell;
    }
    case VALUE_KIND:
        if (row->figures.preempted_ns > row->figures.wait_ns / 2)
            return cell_text("preempted");
        return cell_text(locks ? "lock" : row->idle_ns > row->figures.wait_ns / 2 ? "idle" : NULL);
    case VALUE_PREEMPTED:
        return cell_integer(row->figures.preempted_ns);
    case VALUE_IDLE:
        return cell_integer(row->idle_ns);
    case VALUE_CONTENDED:
        return cell_if(locks || contention.calls, contention.calls);
    case VALUE_FREE:
        return cell_if(locks && !row->breakdown,
                       saturating_difference(row->figures.calls, contention.calls));
    case VALUE_LOCK:
        return cell_text(contention.lock_count ? lock_name(subject, all->names, contention.locks[0])
                                               : NULL);
    default:
        return locks_cell(subject, all->names, &contention);
    }
}

static struct error *show(struct report *report)
{
    const struct query *query = report->query;
    const struct profile *profile = report->profile;
    TRY(rows_require_version_2(profile, "waits"));
    TRY(rows_require_paths(query, profile));
    struct summary summary = summary_of(profile, NO_INDEX);
    if (summary.calls && !(summary.figures_flags & FIGURES_SPLIT))
        return error_new("waiting was not measured in this profile; record it in the default mode");
    names_resolve_locks(&report->names, report->profile);
    unsigned keys = rows_keys(query);
    bool *selected = selection_of(&query->filters, profile);
    struct rows rows = waits_rows(profile, keys, selected);
    struct contentions contentions = { .names = &report->names };
    if (!(keys & BY_PATH))
        find_contentions(&contentions, profile, keys, selected);

    struct table table = report_table(report);
    rows_table_add_what_ran(&table, profile);
    row_cells_fill(&table,
                   &(struct row_layout){ columns, LENGTH_OF(columns), own_cell, &contentions },
                   profile, &rows, keys);
    bool has_idle = false;
    for (size_t i = 0; i < rows.count && i < sink_row_limit(query, USUAL_ROWS); i++)
        has_idle |= rows.items[i].idle_ns > rows.items[i].figures.wait_ns / 2;
    if (has_idle)
        TABLE_FOOTNOTE(&table, "idle: waiting for work or for time to pass, which ranks below "
                               "waits that hold work up.");
    if (contentions.locks.count > 1 && !(keys & BY_LOCK))
        TABLE_FOOTNOTE(
            &table, "--by lock gives each lock a row, and --by lock,site shows who waits for it.");
    if (!rows.count)
        rows_explain_none(&query->filters, profile,
                          keys & BY_LOCK ? "No lock was contended." : "No call waited.", &table);
    ARRAY_FREE(contentions.rows);
    index_map_free(&contentions.by_group);
    rows_free(&contentions.locks);
    rows_free(&rows);
    free(selected);
    return sink_show_table(&report->sink, &table, USUAL_ROWS);
}

const struct view waits_view = { .needs = WANT_THREADS,
                                 .keys = BY_ANY_CALL | BY_PATH | BY_LOCK,
                                 .show = show };
