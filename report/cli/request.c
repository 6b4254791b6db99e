/* The course of a request, and its output. */
#include "cli/request.h"

#include "formats/text_table.h"
#include "profile/notices.h"
#include "views/rows_table.h"

void request_init(struct request *request, const char *program_name)
{
    *request = (struct request){ .program_name = program_name, .standard_stream = stdout };
}

void request_notice(const struct request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments), *clean = text_clean(text);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", request->program_name, clean);
    free(clean);
    free(text);
}

struct error *request_conflict(const char *option, const char *other_option)
{
    return error_new("--%s and --%s cannot be combined", option, other_option);
}

struct error *request_protect(const struct request *request, const char *path)
{
    return output_replaces(request->output_path, path)
               ? error_new("the report would replace %s; give it a file of its own", path)
               : NULL;
}

struct error *request_stream(struct request *request, FILE **stream)
{
    if (!request->output.stream)
        TRY(output_open(&request->output, request->output_path, request->standard_stream));
    *stream = request->output.stream;
    return NULL;
}

struct error *request_write_table(struct request *request, struct table *table)
{
    const struct feature *format = request->roles[ROLE_FORMAT];
    if (format && !format->write_table)
        return error_new("--%s cannot hold this report; see --help",
                         request->role_options[ROLE_FORMAT]);
    FILE *stream;
    TRY(request_stream(request, &stream));
    table->profile = request->profile;
    if (format)
        format->write_table(stream, table);
    else
        text_table_write(stream, table, text_style_of(stream));
    return NULL;
}

size_t request_row_limit(const struct request *request, size_t usual_rows)
{
    const struct feature *format = request->roles[ROLE_FORMAT];
    return request->top ? request->top : format && format->every_row ? SIZE_MAX : usual_rows;
}

static struct error *unknown_column(const struct table *table, const char *name)
{
    struct error *error = error_new("--sort: no column is named '%s'; choose from", name);
    ARRAY_EACH (column, table->columns)
        if (column->key)
            append_text(&error->message, " %s", column->key);
    return error;
}

static struct error *arrange(const struct request *request, struct table *table, size_t usual_rows)
{
    if (request->sort) {
        size_t column = table_find_column(table, request->sort);
        if (column == SIZE_MAX)
            return unknown_column(table, request->sort);
        table_sort(table, column);
    }
    size_t limit = request_row_limit(request, usual_rows), count = table_row_count(table);
    if (count > limit) {
        table_truncate(table, limit);
        table_note_left_out(table, count - limit);
    }
    return NULL;
}

struct error *request_show_table(struct request *request, struct table *table, size_t usual_rows)
{
    struct error *error = arrange(request, table, usual_rows);
    if (!error)
        error = request_write_table(request, table);
    table_free(table);
    return error;
}

static void explain_filters(const struct request *request, const struct profile *profile,
                            const struct rows *rows, struct table *table)
{
    if (rows->count) {
        rows_table_add_kept(table, profile, rows);
        return;
    }
    bool is_misspelt = !request->exclude && !request->from;
    char *suggestion = is_misspelt ? request_suggest(profile, request->include) : NULL;
    TABLE_FOOTNOTE(table, "No call passes the filters%s",
                   suggestion && *suggestion ? suggestion : ".");
    free(suggestion);
}

static unsigned row_keys(const struct request *request)
{
    return request->keys ? request->keys : BY_FUNCTION;
}

struct error *request_check_rows_sort(const struct request *request)
{
    struct table table = { 0 };
    rows_table_add_columns(&table, row_keys(request));
    struct error *error = arrange(request, &table, 0);
    table_free(&table);
    return error;
}

void request_rows_table(const struct request *request, const struct profile *profile,
                        struct table *table)
{
    unsigned keys = row_keys(request);
    bool *selected = request_select(request, profile);
    struct rows rows = rows_group(profile, keys, selected);
    rows_table_add_headings(table, profile);
    rows_table_fill(table, profile, &rows, keys);
    if (request_filters(request))
        explain_filters(request, profile, &rows, table);
    else if (!rows.count)
        TABLE_FOOTNOTE(table, "No call was recorded.");
    rows_free(&rows);
    free(selected);
}

static struct error *export(struct request *request, const struct feature *format)
{
    FILE *stream;
    TRY(request_load(request, NEED_SITES));
    TRY(request_stream(request, &stream));
    bool *selected = request_select(request, request->profile);
    format->write_profile(stream, request->profile, selected);
    free(selected);
    return NULL;
}

bool request_names_report(const struct request *request)
{
    return request->roles[ROLE_VIEW] || request->roles[ROLE_FORMAT] || request->output_path ||
           request->keys || request->sort || request->top;
}

static struct error *run_report(struct request *request)
{
    const struct feature *view = request->roles[ROLE_VIEW], *format = request->roles[ROLE_FORMAT];
    if (format && format->run)
        return format->run(request);
    if (view)
        return view->run(request);
    if (format && format->write_profile)
        return export(request, format);
    bool only_acts =
        request->roles[ROLE_ACTION] && !request_names_report(request) && !request_filters(request);
    return only_acts ? NULL : rows_feature.run(request);
}

static void print_notices(const struct request *request)
{
    if (request->profile && request->roles[ROLE_VIEW] != &unseen_feature) {
        struct notices notices = notices_of(request->profile);
        ARRAY_EACH (sentence, notices)
            request_notice(request, "%s", *sentence);
        notices_free(&notices);
        request_warn_of_unseen(request, request->subject ? request->subject : request->include);
    }
    const char *sentence;
    for (size_t i = 0; request->finder && (sentence = finder_notice(request->finder, i)); i++)
        request_notice(request, "%s", sentence);
}

struct error *request_run(struct request *request)
{
    struct error *error = run_report(request);
    TRY(output_close(&request->output, error));
    if (request->roles[ROLE_ACTION])
        TRY(request->roles[ROLE_ACTION]->run(request));
    if (!request->quiet)
        print_notices(request);
    return NULL;
}

int request_finish(struct request *request, struct error *error)
{
    error = output_close(&request->output, error);
    if (error) {
        request_notice(request, "%s", error->message);
        request->exit_status = EXIT_BAD_INPUT;
        error_free(error);
    }
    for (const struct feature *const *feature = features; *feature; feature++)
        if ((*feature)->finish)
            (*feature)->finish();
    if (request->finder)
        finder_free(request->finder);
    profile_free(request->profile);
    free(request->include);
    free(request->exclude);
    free(request->from);
    free(request->latest_file);
    return request->exit_status;
}
