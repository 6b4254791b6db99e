#include "gate/verdict_table.h"

#include <math.h>

static const struct column people_columns[] = {
    { NULL, "Result", COLUMN_TEXT, 0 },       { NULL, "Function", COLUMN_TEXT, 0 },
    { NULL, "Library", COLUMN_TEXT, 4 },      { NULL, "Measure", COLUMN_TEXT, 0 },
    { NULL, "Baseline", COLUMN_REAL, 0 },     { NULL, "Limit", COLUMN_REAL, 0 },
    { NULL, "Now", COLUMN_REAL, 0 },          { NULL, "Change", COLUMN_CHANGE, 1 },
    { NULL, "95% interval", COLUMN_TEXT, 2 }, { NULL, "Where", COLUMN_TEXT, 0 },
    { NULL, "Note", COLUMN_TEXT, 3 },
};

static const struct column program_columns[] = {
    { "outcome", NULL, COLUMN_TEXT, 0 },
    { "check", NULL, COLUMN_TEXT, 0 },
    { "symbol", NULL, COLUMN_TEXT, 0 },
    { "library", NULL, COLUMN_TEXT, 0 },
    { "measure", NULL, COLUMN_TEXT, 0 },
    { "baseline", NULL, COLUMN_COUNT, 0 },
    { "limit", NULL, COLUMN_COUNT, 0 },
    { "value", NULL, COLUMN_COUNT, 0 },
    { "change_percent", NULL, COLUMN_CHANGE, 0 },
    { "p_value", NULL, COLUMN_REAL, 0 },
    { "caller", NULL, COLUMN_TEXT, 0 },
    { "caller_library", NULL, COLUMN_TEXT, 0 },
    { "file", NULL, COLUMN_TEXT, 0 },
    { "line", NULL, COLUMN_ID, 0 },
    { "mangled", NULL, COLUMN_TEXT, 0 },
    { "detail", NULL, COLUMN_TEXT, 0 },
    { "low_percent", NULL, COLUMN_CHANGE, 0 },
    { "high_percent", NULL, COLUMN_CHANGE, 0 },
};

static struct cell cell_if_number(double number)
{
    return isnan(number) ? cell_empty() : cell_real(number);
}

static double baseline_of(const struct finding *finding)
{
    return finding->check == CHECK_BUDGET ? NAN : finding->change.before;
}

static double limit_of(const struct finding *finding)
{
    return finding->check == CHECK_BUDGET ? finding->change.before : NAN;
}

static struct figure amount_of(const struct finding *finding, double amount)
{
    struct cell cell = cell_if_number(amount);
    bool is_size = finding->measure == MEASURE_BYTES || finding->measure == MEASURE_PEAK;
    return cell_for_people(&cell, measure_is_time(finding->measure) ? COLUMN_NS
                                  : is_size                         ? COLUMN_BYTES
                                                                    : COLUMN_COUNT);
}

static struct cell change_cell(const struct finding *finding)
{
    bool tells_more = finding->check != CHECK_BUDGET || finding_fails(finding);
    return cell_if_number(tells_more ? finding_change_percent(finding) : NAN);
}

static const char *finding_measure_title(const struct finding *finding)
{
    bool is_all_bytes = finding->check == CHECK_BYTES && finding->tally == NO_INDEX &&
                        finding->baseline_tally == NO_INDEX;
    return is_all_bytes ? "bytes allocated" : measure_title(finding->measure);
}

/* These two return text to free, which may be empty. */
static char *describe_caller(const struct finding *finding, bool briefly)
{
    const struct site_source *caller = &finding->caller;
    if (!caller->name)
        return format_text("%s", "");
    char *text = format_text("%s%s", finding->is_caller_estimated ? "~" : "",
                             briefly ? caller->short_name : caller->name);
    if (*caller->file)
        append_text(&text, *text ? " (%s:%u)" : "%s:%u", text_file_name(caller->file),
                    caller->line);
    if (finding->through && !briefly)
        append_text(&text, " via %s", finding->through);
    return text;
}

static char *describe_interval(const struct finding *finding)
{
    const struct change *change = &finding->change;
    if (isnan(change->low) || change->low == change->high || isnan(finding_change_percent(finding)))
        return format_text("%s", "");
    int decimals = change->high < 1;
    return format_text("%+.*f to %+.*f%%", decimals, 100 * change->low, decimals,
                       100 * change->high);
}

char *finding_sentence(const struct finding *finding)
{
    const struct change *figures = &finding->change;
    struct cell change = change_cell(finding);
    char *caller = describe_caller(finding, false), *interval = describe_interval(finding);
    char *sentence =
        format_text("%s: %s, against %s %s", finding_measure_title(finding),
                    isnan(figures->after) ? "unknown" : amount_of(finding, figures->after).text,
                    finding->check == CHECK_BUDGET ? "a limit of" : "the baseline's",
                    isnan(figures->before) ? "none" : amount_of(finding, figures->before).text);
    if (change.kind)
        append_text(&sentence, " (%s%s%s)", cell_for_people(&change, COLUMN_CHANGE).text,
                    *interval ? "; " : "", interval);
    if (*caller)
        append_text(&sentence, ", from %s", caller);
    if (finding->detail)
        append_text(&sentence, "; %s", finding->detail);
    free(caller);
    free(interval);
    return sentence;
}

static struct cell outcome_cell(enum outcome outcome)
{
    struct cell cell = cell_text(outcome_name(outcome));
    cell.tone = outcome <= OUTCOME_OVER_BUDGET ? TONE_BAD
                : outcome == OUTCOME_IMPROVED  ? TONE_GOOD
                : outcome >= OUTCOME_TOLERATED ? TONE_FAINT
                                               : TONE_PLAIN;
    return cell;
}

/* Counts and times share these columns, so they are text. */
static struct cell amount_cell(struct table *table, const struct finding *finding, double amount)
{
    return cell_text(table_format(table, "%s", amount_of(finding, amount).text));
}

static void add_row_for_people(struct table *table, const struct finding *finding)
{
    struct string_pool *strings = &table->strings;
    const struct cell cells[LENGTH_OF(people_columns)] = {
        outcome_cell(finding->outcome),
        cell_name(finding->name, finding->short_name),
        cell_text(finding->library),
        cell_text(finding_measure_title(finding)),
        amount_cell(table, finding, baseline_of(finding)),
        amount_cell(table, finding, limit_of(finding)),
        amount_cell(table, finding, finding->change.after),
        change_cell(finding),
        cell_text(string_pool_take(strings, describe_interval(finding))),
        cell_name(string_pool_take(strings, describe_caller(finding, false)),
                  string_pool_take(strings, describe_caller(finding, true))),
        cell_text(finding->detail),
    };
    table_add_row(table, cells);
}

void verdict_table_for_people(struct table *table, const struct verdict *verdict, size_t most)
{
    ARRAY_PUSH(table->headings, string_pool_take(&table->strings, verdict_headline(verdict)));
    for (size_t i = 1; i < verdict->refusals.count; i++)
        TABLE_HEADING(table, "Also, %s.", verdict->refusals.items[i]);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (verdict->summaries[check])
            TABLE_HEADING(table, "%s: %s; %s", check_name(check),
                          result_name(verdict->results[check]), verdict->summaries[check]);

    table_add_columns(table, people_columns, LENGTH_OF(people_columns));
    ARRAY_EACH (finding, verdict->whole_run)
        add_row_for_people(table, finding);
    size_t rows = 0;
    ARRAY_EACH (finding, verdict->findings)
        if (finding->outcome != OUTCOME_OK && rows++ < most)
            add_row_for_people(table, finding);
    if (rows > most)
        table_note_left_out(table, rows - most);
    ARRAY_EACH (caveat, verdict->caveats)
        ARRAY_PUSH(table->footnotes, *caveat);
}

static void add_summary_row(struct table *table, const char *outcome, const char *check,
                            const char *detail)
{
    struct cell cells[LENGTH_OF(program_columns)] = { cell_text(outcome), cell_text(check) };
    cells[table_find_column(table, "detail")] = cell_text(detail);
    table_add_row(table, cells);
}

static void add_summary_rows(struct table *table, const struct verdict *verdict)
{
    add_summary_row(table, result_name(verdict_result(verdict)), "overall",
                    string_pool_take(&table->strings, verdict_headline(verdict)));
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (verdict->summaries[check])
            add_summary_row(table, result_name(verdict->results[check]), check_name(check),
                            verdict->summaries[check]);
    ARRAY_EACH (refusal, verdict->refusals)
        add_summary_row(table, "refusal", NULL, *refusal);
    ARRAY_EACH (caveat, verdict->caveats)
        add_summary_row(table, "caveat", NULL, *caveat);
}

static void add_row_for_programs(struct table *table, const struct finding *finding)
{
    const struct site_source *caller = &finding->caller;
    const struct cell cells[LENGTH_OF(program_columns)] = {
        cell_text(outcome_name(finding->outcome)),
        cell_text(check_name(finding->check)),
        cell_text(finding->name),
        cell_text(finding->library),
        cell_text(measure_key(finding->measure)),
        cell_if_number(baseline_of(finding)),
        cell_if_number(limit_of(finding)),
        cell_if_number(finding->change.after),
        cell_if_number(finding_change_percent(finding)),
        cell_if_number(finding->change.p_value),
        cell_text(caller->name),
        cell_text(caller->name && *caller->name ? caller->library : NULL),
        cell_text(caller->file),
        cell_if_known(caller->line),
        cell_text(finding->mangled),
        cell_text(finding->detail),
        cell_if_number(100 * finding->change.low),
        cell_if_number(100 * finding->change.high),
    };
    table_add_row(table, cells);
}

void verdict_table_for_programs(struct table *table, const struct verdict *verdict, size_t most,
                                bool with_summary)
{
    table_add_columns(table, program_columns, LENGTH_OF(program_columns));
    if (with_summary)
        add_summary_rows(table, verdict);
    ARRAY_EACH (finding, verdict->whole_run)
        add_row_for_programs(table, finding);
    for (size_t i = 0; i < verdict->findings.count && i < most; i++)
        add_row_for_programs(table, &verdict->findings.items[i]);
}
