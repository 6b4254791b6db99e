#include "launcher/functions.h"

#include "base/notice.h"
#include "demangle/demangle.h"
#include "plan/plan_writer.h"
#include "plan/planner.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct error *add_globs(void *globs, const char *value)
{
    if (!value[strspn(value, ", ")])
        return error_new("name at least one function");
    return option_add_filter(globs, value);
}

static struct error *check(const void *group, const struct query *query)
{
    (void)query;
    const struct functions_options *options = group;
    if (functions_only_plan(options) && !options->globs)
        return error_new("--%s needs --functions", options->lists ? "list-functions" : "save-plan");
    if (options->globs && options->saved_plan)
        return error_new("--functions makes a new plan, so it cannot go with --plan");
    return NULL;
}

static const char *status_of(const struct chosen_function *function)
{
    if (function->refusal)
        return "skipped";
    return function->patch.function.flags & PLAN_UNTIMED ? "counted" : "timed";
}

static void add_row(struct table *table, const struct report *report,
                    const struct object_plan *object, const struct chosen_function *function)
{
    uint32_t flags = function->patch.function.flags;
    const char *name = function->name;
    table_add(
        table,
        cell_name(string_pool_take(&table->strings, names_spell(&report->names, name, false)),
                  string_pool_take(&table->strings, names_spell(&report->names, name, true))));
    table_add(table, cell_text(object->file_name));
    table_add(table, cell_integer(function->address));
    table_add(table, cell_integer(function->size));
    table_add(table, cell_text(status_of(function)));
    table_add(table, cell_text(flags & PLAN_INLINED ? "yes" : NULL));
    table_add(table,
              cell_text(flags & PLAN_UNTIMED ? "it uses its return address" : function->refusal));
    table_add(table, cell_text(name));
}

static struct error *list(struct report *report, const struct planner *planner)
{
    static const struct column columns[] = {
        { "symbol", "Function", COLUMN_TEXT, 0 }, { "library", "Library", COLUMN_TEXT, 1 },
        { "address", NULL, COLUMN_ADDRESS, 0 },   { "bytes", "Bytes", COLUMN_COUNT, 3 },
        { "status", "Status", COLUMN_TEXT, 0 },   { "inlined", "Inlined", COLUMN_TEXT, 2 },
        { "reason", "Reason", COLUMN_TEXT, 0 },   { "mangled", NULL, COLUMN_TEXT, 0 },
    };
    struct table table = { 0 };
    table_add_columns(&table, columns, LENGTH_OF(columns));
    ARRAY_EACH (object, planner->objects)
        ARRAY_EACH (function, object->functions)
            add_row(&table, report, object, function);
    /* No command runs, so stdout is free. */
    report->sink.standard_stream = stdout;
    struct error *error = sink_show_table(&report->sink, &table, SIZE_MAX);
    return output_close(&report->sink.output, error);
}

static void say_what_was_saved(const struct functions_options *options,
                               const struct planner *planner)
{
    enum { MAX_SKIPS_NAMED = 10 };
    size_t chosen = 0, skipped = 0;
    ARRAY_EACH (object, planner->objects) {
        chosen += object->functions.count;
        ARRAY_EACH (function, object->functions) {
            if (!function->refusal || ++skipped > MAX_SKIPS_NAMED || options->lists)
                continue;
            char *plain = demangle_plain(function->name);
            notice("skipped %s in %s: %s", plain ? plain : function->name, object->file_name,
                   function->refusal);
            free(plain);
        }
    }
    notice("%s patches %s of %s function%s%s", options->save_path,
           figure_count(chosen - skipped).text, figure_count(chosen).text, text_plural(chosen),
           skipped > MAX_SKIPS_NAMED && !options->lists ? "; --list-functions shows them all" : "");
}

static struct error *save(const struct functions_options *options, const struct planner *planner)
{
    struct bytes file = { 0 };
    struct output output = { 0 };
    struct error *error =
        plan_write(options->globs, planner->objects.items, planner->objects.count, &file);
    if (!error)
        error = output_open(&output, options->save_path, stdout);
    if (!error)
        fwrite(file.items, 1, file.count, output.stream);
    ARRAY_FREE(file);
    TRY(output_close(&output, error));
    say_what_was_saved(options, planner);
    return NULL;
}

static struct error *add_files(const struct report *report, const char *found_program,
                               struct load_set *files)
{
    if (!load_set_add(files, report->query->inputs[0]) &&
        !(found_program && load_set_add(files, found_program)))
        return error_new("%s is not an ELF program or library that can be read",
                         report->query->inputs[0]);
    for (size_t i = 1; i < report->query->input_count; i++)
        if (!load_set_add(files, report->query->inputs[i]))
            notice("%s is left out: it is not an ELF program or library", report->query->inputs[i]);
    ARRAY_EACH (name, files->missing)
        notice("%s was not found; name its file after the program, or use --sysroot", *name);
    return NULL;
}

struct error *functions_plan(const struct functions_options *options, struct report *report,
                             const char *found_program)
{
    struct planner planner;
    struct search_paths paths = query_search_paths(report->query);
    planner_init(&planner, options->globs, &paths);
    struct error *error = add_files(report, found_program, &planner.files);
    if (!error) {
        planner_run(&planner);
        error = planner_check(&planner);
    }
    if (!error && options->lists)
        error = list(report, &planner);
    if (!error && options->save_path)
        error = save(options, &planner);
    planner_free(&planner);
    return error;
}

static struct error *use_saved_plan(const char *saved_plan)
{
    char *path = realpath(saved_plan, NULL);
    int fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    struct stat status;
    struct error *error = NULL;
    if (fd < 0 || fstat(fd, &status) != 0) {
        error = error_from_errno("cannot read %s", saved_plan);
    } else {
        void *file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        const char *problem = plan_problem(file, file == MAP_FAILED ? 0 : status.st_size);
        error = problem ? error_new("cannot use %s: %s", saved_plan, problem) : NULL;
        setenv(PLAN_VARIABLE, path, 1);
        if (file != MAP_FAILED)
            munmap(file, status.st_size);
    }
    if (fd >= 0)
        close(fd);
    free(path);
    return error;
}

struct error *functions_begin(const struct functions_options *options, const struct query *query,
                              const char *const *programs, struct plan_server *server)
{
    if (options->saved_plan)
        return use_saved_plan(options->saved_plan);
    if (!options->globs)
        return NULL;

    struct search_paths paths = query_search_paths(query);
    paths.sysroot = NULL; /* the command runs on this machine */
    TRY(plan_server_start(server, options->globs, &paths, programs));
    setenv(PLAN_VARIABLE, server->folder, 1);
    /* Someone who watches can mend a slip now instead of after a long run. */
    if (server->unmatched_glob && isatty(STDERR_FILENO))
        notice("nothing matches '%s' yet; looking in what the command loads later",
               server->unmatched_glob);
    return NULL;
}

static const struct option_spec specs[] = {
    { .name = "functions",
      .argument = "GLOBS",
      .help = "also profile these functions wherever they are called from, static ones included",
      .section = SECTION_RECORDING,
      .apply = add_globs,
      .offset = offsetof(struct functions_options, globs) },
    { .name = "list-functions",
      .help = "run nothing; list what --functions would profile, and what it would skip and why",
      .section = SECTION_RECORDING,
      .apply = option_set_flag,
      .offset = offsetof(struct functions_options, lists) },
    { .name = "save-plan",
      .argument = "FILE",
      .help = "run nothing; save the plan of --functions for the program, and for any libraries "
              "named after it, to use with " PLAN_VARIABLE,
      .section = SECTION_RECORDING,
      .apply = option_set_text,
      .offset = offsetof(struct functions_options, save_path) },
    { .name = "plan",
      .argument = "FILE",
      .help = "also profile the functions of a saved plan",
      .section = SECTION_RECORDING,
      .apply = option_set_text,
      .offset = offsetof(struct functions_options, saved_plan) },
    { 0 },
};

const struct option_group functions_options = { specs, check };
