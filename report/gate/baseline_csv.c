#include "gate/baseline_csv.h"

#include "gate/sheet_numbers.h"

#include <fnmatch.h>
#include <math.h>

struct reader {
    struct sheet_numbers numbers;
    size_t symbol, mangled, library, caller, calls, runs, total_ns, self_ns, bytes;
    struct profile *profile;
    uint32_t thread;
    double calls_above; /* the sum of the column so far */
    bool has_libraries; /* in any row so far */
};

static struct error *read_figures(const struct reader *reader, const struct sheet_row *row,
                                  double calls, struct figures *figures)
{
    double runs, total_ns, self_ns, bytes;
    TRY(sheet_number(&reader->numbers, row, reader->runs, &runs));
    TRY(sheet_number(&reader->numbers, row, reader->total_ns, &total_ns));
    TRY(sheet_number(&reader->numbers, row, reader->self_ns, &self_ns));
    TRY(sheet_number(&reader->numbers, row, reader->bytes, &bytes));
    if (isnan(calls))
        return error_new("line %zu has no number of calls", row->line);
    if (reader->runs == SHEET_NO_COLUMN)
        runs = 1;
    if (isnan(runs) || runs < 1)
        return error_new("line %zu has no number of runs", row->line);

    *figures = (struct figures){ .calls = saturating_round(ceil(calls / runs)) };
    if (!isnan(total_ns) && !isnan(self_ns)) {
        figures->total_ns = saturating_round(total_ns / runs);
        figures->self_ns = saturating_round(self_ns / runs);
        figures->flags = FIGURES_TIMED;
    }
    if (!isnan(bytes)) {
        figures->bytes = saturating_round(ceil(bytes / runs));
        figures->flags |= FIGURES_SIZED;
    }
    return NULL;
}

/* A spreadsheet's sum has no library. In any language, it is known by its figure. */
static bool is_total(const struct reader *reader, const struct sheet_row *row, double calls)
{
    const struct sheet *sheet = reader->numbers.sheet;
    const char *label = sheet_text(sheet, row, reader->symbol);
    return !*sheet_text(sheet, row, reader->library) && !*sheet_text(sheet, row, reader->mangled) &&
           (fnmatch("@(Total|TOTAL|* [Tt]otal)?(s)?(:)", label, FNM_EXTMATCH) == 0 ||
            ((reader->has_libraries || !*label) && calls == reader->calls_above));
}

static struct error *read_row(struct reader *reader, const struct sheet_row *row)
{
    const struct sheet *sheet = reader->numbers.sheet;
    struct profile *profile = reader->profile;
    double calls;
    TRY(sheet_number(&reader->numbers, row, reader->calls, &calls));
    if (is_total(reader, row, calls))
        return NULL;
    reader->calls_above += calls;
    reader->has_libraries |= *sheet_text(sheet, row, reader->library) != '\0';

    const char *name = sheet_text(sheet, row, reader->mangled);
    if (!*name)
        name = sheet_text(sheet, row, reader->symbol);
    if (!*name)
        return error_new("line %zu has no symbol", row->line);
    struct figures figures;
    TRY(read_figures(reader, row, calls, &figures));

    uint32_t object = profile_add_object(profile, sheet_text(sheet, row, reader->library), "");
    const char *caller = sheet_text(sheet, row, reader->caller);
    struct site site = {
        .kind = SITE_CALL,
        .function = profile_add_function(profile, name, object, 0, 0),
        .object = object,
        .from_object = NO_INDEX,
        .tail_caller = NO_INDEX,
        .return_address = row->line, /* keeps the rows' sites apart */
        .source = { .mangled = caller,
                    .name = caller,
                    .short_name = caller,
                    .library = "",
                    .file = "" },
    };
    profile_add_context(profile, reader->thread, NO_INDEX, profile_add_site(profile, &site),
                        &figures);
    return NULL;
}

/* Their rows do not add up to one run's calls. */
static bool is_another_view(const struct sheet *sheet)
{
    static const char *const marks[] = { "depth", "run", "pid" };
    for (size_t i = 0; i < LENGTH_OF(marks); i++)
        if (sheet_column(sheet, marks[i]) != SHEET_NO_COLUMN)
            return true;
    return false;
}

static uint32_t add_only_thread(struct profile *profile, uint32_t version)
{
    profile_add_run(profile, 0, &(struct run){ .program = "", .input_count = 1 });
    struct process process = { .count = 1, .program = "", .version = version };
    process.include = process.exclude = process.from = process.planned = "";
    return profile_add_thread(
        profile, &(struct thread){ .process = profile_add_process(profile, &process), .count = 1 });
}

static struct error *read_sheet(struct baseline *baseline, const struct sheet *sheet)
{
    struct reader reader = {
        .numbers = sheet_numbers_of(sheet),
        .symbol = sheet_column(sheet, "symbol"),
        .mangled = sheet_column(sheet, "mangled"),
        .library = sheet_column(sheet, "library"),
        .caller = sheet_column(sheet, "caller"),
        .calls = sheet_column(sheet, "calls"),
        .runs = sheet_column(sheet, "runs"),
        .total_ns = sheet_column(sheet, "total_ns"),
        .self_ns = sheet_column(sheet, "self_ns"),
        .bytes = sheet_column(sheet, "bytes"),
        .profile = baseline->profile,
    };
    if (reader.calls == SHEET_NO_COLUMN || is_another_view(sheet))
        return error_new("line %zu is not the header of a baseline, which has calls by symbol; "
                         "make one with auditprof-report --csv",
                         sheet->header_line);
    baseline->has_callers = reader.caller != SHEET_NO_COLUMN;
    /* Reports have had a column of bytes since version 2. A table with neither is somebody's own.
     */
    bool is_version_1 = reader.total_ns != SHEET_NO_COLUMN && reader.bytes == SHEET_NO_COLUMN;
    reader.thread = add_only_thread(reader.profile, is_version_1 ? 1 : 2);
    ARRAY_EACH (row, sheet->rows)
        TRY(read_row(&reader, row));
    return NULL;
}

struct error *baseline_csv_parse(struct baseline *baseline, const char *bytes, size_t size)
{
    *baseline = (struct baseline){ .profile = profile_new(DETAIL_PROGRAMS), .from_table = true };
    struct sheet sheet = { 0 };
    struct error *error = sheet_parse(&sheet, bytes, size, "symbol");
    if (!error)
        error = read_sheet(baseline, &sheet);
    sheet_free(&sheet);
    return error;
}
