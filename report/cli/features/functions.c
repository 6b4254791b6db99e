#include "cli/launch_functions.h"
#include "cli/options.h"
#include "demangle/demangle.h"
#include "plan/plan_server.h"
#include "plan/plan_writer.h"
#include "plan/planner.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char *globs;
static const char *save_path, *saved_plan;
static bool lists;
static struct plan_server server;

static struct error *add_globs(struct request *request, const char *value)
{
    (void)request;
    if (!value[strspn(value, ", ")])
        return error_new("name at least one function");
    return options_add_filter(&globs, value);
}

static struct error *check(struct request *request)
{
    (void)request;
    if ((save_path || lists) && !globs)
        return error_new("--%s needs --functions", lists ? "list-functions" : "save-plan");
    if (globs && saved_plan)
        return error_new("--functions makes a new plan, so it cannot go with --plan");
    return NULL;
}

static const char *status_of(const struct chosen_function *function)
{
    if (function->refusal)
        return "skipped";
    return function->patch.function.flags & PLAN_UNTIMED ? "counted" : "timed";
}

static void add_row(struct table *table, const struct request *request,
                    const struct object_plan *object, const struct chosen_function *function)
{
    uint32_t flags = function->patch.function.flags;
    const char *name = function->name;
    table_add(table,
              cell_name(string_pool_take(&table->strings, request_name(request, name, false)),
                        string_pool_take(&table->strings, request_name(request, name, true))));
    table_add(table, cell_text(object->file_name));
    table_add(table, cell_integer(function->address));
    table_add(table, cell_integer(function->size));
    table_add(table, cell_text(status_of(function)));
    table_add(table, cell_text(flags & PLAN_INLINED ? "yes" : NULL));
    table_add(table,
              cell_text(flags & PLAN_UNTIMED ? "it uses its return address" : function->refusal));
    table_add(table, cell_text(name));
}

static struct error *list(struct request *request, const struct planner *planner)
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
            add_row(&table, request, object, function);
    /* No command runs, so stdout is free. */
    request->standard_stream = stdout;
    return output_close(&request->output, request_show_table(request, &table, SIZE_MAX));
}

static void say_what_was_saved(const struct request *request, const struct planner *planner)
{
    enum { MAX_SKIPS_NAMED = 10 };
    size_t chosen = 0, skipped = 0;
    ARRAY_EACH (object, planner->objects) {
        chosen += object->functions.count;
        ARRAY_EACH (function, object->functions) {
            if (!function->refusal || ++skipped > MAX_SKIPS_NAMED || lists)
                continue;
            char *plain = demangle_plain(function->name);
            request_notice(request, "skipped %s in %s: %s", plain ? plain : function->name,
                           object->file_name, function->refusal);
            free(plain);
        }
    }
    request_notice(request, "%s patches %s of %s function%s%s", save_path,
                   figure_count(chosen - skipped).text, figure_count(chosen).text,
                   text_plural(chosen),
                   skipped > MAX_SKIPS_NAMED && !lists ? "; --list-functions shows them all" : "");
}

static struct error *save(const struct request *request, const struct planner *planner)
{
    struct bytes file = { 0 };
    struct output output = { 0 };
    struct error *error = plan_write(globs, planner->objects.items, planner->objects.count, &file);
    if (!error)
        error = output_open(&output, save_path, stdout);
    if (!error)
        fwrite(file.items, 1, file.count, output.stream);
    ARRAY_FREE(file);
    TRY(output_close(&output, error));
    say_what_was_saved(request, planner);
    return NULL;
}

static struct error *add_files(const struct request *request, const char *found_program,
                               struct load_set *files)
{
    if (!load_set_add(files, request->inputs[0]) &&
        !(found_program && load_set_add(files, found_program)))
        return error_new("%s is not an ELF program or library that can be read",
                         request->inputs[0]);
    for (size_t i = 1; i < request->input_count; i++)
        if (!load_set_add(files, request->inputs[i]))
            request_notice(request, "%s is left out: it is not an ELF program or library",
                           request->inputs[i]);
    ARRAY_EACH (name, files->missing)
        request_notice(
            request, "%s was not found; name its file after the program, or use --sysroot", *name);
    return NULL;
}

static struct error *plan_without_running(struct request *request, const char *found_program)
{
    struct planner planner;
    planner_init(&planner, globs, &request->search_paths);
    struct error *error = add_files(request, found_program, &planner.files);
    if (!error) {
        planner_run(&planner);
        error = planner_check(&planner);
    }
    if (!error && lists)
        error = list(request, &planner);
    if (!error && save_path)
        error = save(request, &planner);
    planner_free(&planner);
    request->done = true;
    return error;
}

static struct error *use_saved_plan(void)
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

bool functions_wanted(void)
{
    return globs || saved_plan;
}

struct error *functions_begin(struct request *request, const char *const *programs)
{
    if (saved_plan)
        return use_saved_plan();
    if (!globs)
        return NULL;
    if (save_path || lists)
        return plan_without_running(request, programs[0]);

    struct search_paths paths = request->search_paths;
    paths.sysroot = NULL; /* the command runs on this machine */
    TRY(plan_server_start(&server, globs, &paths, programs));
    setenv(PLAN_VARIABLE, server.folder, 1);
    /* Someone who watches can mend a slip now instead of after a long run. */
    if (server.unmatched_glob && isatty(STDERR_FILENO))
        request_notice(request, "nothing matches '%s' yet; looking in what the command loads later",
                       server.unmatched_glob);
    return NULL;
}

struct error *functions_end(void)
{
    return plan_server_stop(&server);
}

static void finish(void)
{
    error_free(functions_end());
    free(globs);
}

static const struct option_spec options[] = {
    { .name = "functions",
      .argument = "GLOBS",
      .help = "also profile these functions wherever they are called from, static ones included",
      .section = SECTION_RECORDING,
      .programs = IN_LAUNCHER,
      .apply = add_globs },
    { .name = "list-functions",
      .help = "run nothing; list what --functions would profile, and what it would skip and why",
      .section = SECTION_RECORDING,
      .programs = IN_LAUNCHER,
      .flag = &lists },
    { .name = "save-plan",
      .argument = "FILE",
      .help = "run nothing; save the plan of --functions for the program, and for any libraries "
              "named after it, to use with " PLAN_VARIABLE,
      .section = SECTION_RECORDING,
      .programs = IN_LAUNCHER,
      .value = &save_path },
    { .name = "plan",
      .argument = "FILE",
      .help = "also profile the functions of a saved plan",
      .section = SECTION_RECORDING,
      .programs = IN_LAUNCHER,
      .value = &saved_plan },
    { 0 },
};

const struct feature functions_feature = { .options = options, .check = check, .finish = finish };
