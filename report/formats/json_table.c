#include "formats/json_table.h"

#include "formats/json_value.h"
#include "profile/notices.h"
#include "profile/summary.h"

enum { SCHEMA_VERSION = 1 };

static json_t *measured(bool known, uint64_t value)
{
    return known ? json_integer(value) : json_null();
}

static json_t *summary_json(const struct profile *profile)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    bool timed = summary.figures_flags & FIGURES_TIMED;
    json_t *modes = json_array(), *object = json_object();
    for (enum rec_mode mode = REC_MODE_TIME; mode <= REC_MODE_COUNT; mode++) {
        if (summary.modes & 1U << mode)
            json_array_append_new(modes, json_string(summary_mode_name(mode)));
    }
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        { "program", json_text(summary.program) },
        { "modes", modes },
        { "runs", json_integer(summary.run_count) },
        { "processes", json_integer(summary.process_count) },
        { "threads", json_integer(summary.thread_count) },
        { "calls", json_integer(summary.calls) },
        { "lost_calls", json_integer(summary.lost_calls) },
        { "wall_ns", json_integer(summary.wall_ns) },
        { "total_ns", measured(timed, summary.total_ns) },
        { "profiled_ns", measured(timed, summary.profiled_ns) },
        { "overhead_ns", measured(timed, summary.overhead_ns) },
        { "clock_step_ps", measured(summary.clock_step_ps, summary.clock_step_ps) },
        { "estimated", json_boolean(figures_are_estimates(summary.figures_flags)) },
    };
    for (size_t i = 0; i < LENGTH_OF(members); i++)
        json_object_set_new(object, members[i].name, members[i].value);
    return object;
}

/* Writes `before`, then the value on one line, and frees the value. */
static void write_value(FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

/* Rows go out one at a time, so a long table is never in memory twice. */
void json_table_write(FILE *stream, const struct table *table)
{
    const struct profile *profile = table->profile;
    json_t *columns = json_array();
    ARRAY_EACH (column, table->columns) {
        if (column->key)
            json_array_append_new(columns, json_string(column->key));
    }
    struct notices notices = profile ? notices_of(profile) : (struct notices){ 0 };
    fprintf(stream, "{\n  \"format\": \"auditprof-report\",\n  \"version\": %d", SCHEMA_VERSION);
    write_value(stream, ",\n  \"summary\": ", profile ? summary_json(profile) : json_null());
    write_value(stream, ",\n  \"notices\": ",
                json_texts((const char *const *)notices.items, notices.count));
    write_value(stream, ",\n  \"columns\": ", columns);
    fputs(",\n  \"rows\": [", stream);
    for (size_t row = 0; row < table_row_count(table); row++)
        write_value(stream, row ? ",\n    " : "\n    ", json_row(table, row));
    fputs("\n  ]\n}\n", stream);
    notices_free(&notices);
}
