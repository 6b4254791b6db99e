#include "base/clock.h"
#include "views/views.h"

#include <time.h>

static const struct column columns[] = {
    { "pid", "PID", COLUMN_ID, 0 },       { "started", "Started", COLUMN_TEXT, 0 },
    { "state", "State", COLUMN_TEXT, 0 }, { "recordings", "Recordings", COLUMN_COUNT, 2 },
    { "bytes", "Size", COLUMN_BYTES, 1 }, { "program", "Program", COLUMN_TEXT, 0 },
};

struct listed_run {
    const struct folder_file *first;
    uint64_t files, bytes;
    bool live, damaged;
};

static const char *local_time(struct table *table, uint64_t unix_ns)
{
    time_t seconds = (time_t)(unix_ns / NS_PER_SECOND);
    struct tm parts;
    char text[32] = "";
    if (localtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%F %T", &parts);
    return table_format(table, "%s", text);
}

static void add_run(struct table *table, const struct listed_run *run)
{
    uint32_t pid = run->first->header.process.pid;
    const char *program = string_pool_intern(&table->strings, run->first->program);
    const char *state = run->live ? "running" : "ended";
    table_add(table, cell_if_known(pid));
    table_add(table, cell_text(local_time(table, run->first->start_unix_ns)));
    table_add(table, cell_text(run->damaged ? "unreadable" : state));
    table_add(table, cell_integer(run->files));
    table_add(table, cell_integer(run->bytes));
    table_add(table, cell_text(program));
}

static void add_runs(struct table *table, const struct folder *folder)
{
    struct listed_run *runs = allocate(folder->run_count, sizeof *runs);
    uint64_t bytes = 0;
    ARRAY_EACH (file, folder->files) {
        struct listed_run *run = &runs[file->run];
        if (!run->files++)
            run->first = file;
        run->bytes += file->stored_bytes;
        run->live = run->live || file->is_live;
        run->damaged |= !file->header.version;
        bytes += file->stored_bytes;
    }
    for (size_t i = folder->run_count; i-- > 0;)
        add_run(table, &runs[i]);
    free(runs);
    TABLE_HEADING(table, "%s: %s run%s, %s", folder->path, figure_count(folder->run_count).text,
                  text_plural(folder->run_count), figure_bytes(bytes).text);
}

static struct error *show(struct report *report)
{
    struct table table = report_table(report);
    table_add_columns(&table, columns, LENGTH_OF(columns));
    for (size_t i = 0; i == 0 || i < report->query->input_count; i++) {
        struct folder folder;
        struct error *error = load_open_folder(report->query, i, &folder);
        if (!error)
            add_runs(&table, &folder);
        folder_close(&folder);
        if (error) {
            table_free(&table);
            return error;
        }
    }
    return sink_show_table(&report->sink, &table, SIZE_MAX);
}

const struct view list_view = { .show = show };
