#include "cli/options.h"

#include "base/near_names.h"
#include "common/filter.h"
#include "formats/text_table.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { FIRST_LONG_CODE = 256, HELP_WIDTH = 80, HELP_INDENT = 28 };

static const struct option_spec general_options[] = {
    { .name = "help",
      .letter = 'h',
      .help = "show this help",
      .section = SECTION_GENERAL,
      .programs = IN_BOTH },
    { .name = "version",
      .help = "show the version",
      .section = SECTION_GENERAL,
      .programs = IN_BOTH },
    { 0 },
};
static const struct option_spec *const help_option = &general_options[0];
static const struct option_spec *const version_option = &general_options[1];

static void list_options(struct option_list *list, const struct option_spec *specs,
                         const struct feature *feature, enum program program)
{
    for (const struct option_spec *spec = specs; spec && spec->name; spec++) {
        bool offered = !feature || ((spec->programs ? spec->programs : IN_REPORTER) & program);
        ARRAY_EACH (entry, *list)
            if (!strcmp(entry->spec->name, spec->name) ||
                (spec->letter && entry->spec->letter == spec->letter))
                offered = false;
        if (offered)
            ARRAY_PUSH(*list, (struct option_entry){ spec, feature });
    }
}

struct option_list options_list(const struct command_line *command_line)
{
    struct option_list list = { 0 };
    list_options(&list, command_line->own_options, NULL, command_line->program);
    for (const struct feature *const *feature = features; *feature; feature++)
        list_options(&list, (*feature)->options, *feature, command_line->program);
    list_options(&list, general_options, NULL, command_line->program);
    return list;
}

static void print_option(const struct option_spec *spec)
{
    int width = spec->letter ? printf("  -%c, --%s", spec->letter, spec->name)
                             : printf("  --%s", spec->name);
    if (spec->argument)
        width += printf(" %s", spec->argument);
    if (width + 2 > HELP_INDENT)
        printf("\n%*s", HELP_INDENT, "");
    else
        printf("%*s", HELP_INDENT - width, "");
    text_write_wrapped(stdout, spec->help, HELP_INDENT, HELP_WIDTH);
    putchar('\n');
}

static void print_help(const struct command_line *command_line, const struct option_list *list)
{
    fputs(command_line->usage, stdout);
    for (unsigned section = 0; section < SECTION_COUNT; section++) {
        size_t printed = 0;
        ARRAY_EACH (entry, *list) {
            if (entry->spec->section != section)
                continue;
            if (!printed++)
                printf("\n%s:\n", option_section_titles[section]);
            print_option(entry->spec);
        }
    }
    if (command_line->epilog)
        printf("\n%s", command_line->epilog);
}

static struct error *apply_option(const struct option_entry *entry, const char *value,
                                  struct request *request)
{
    const struct option_spec *spec = entry->spec;
    if (spec->role != ROLE_SETTING) {
        if (request->roles[spec->role] && request->roles[spec->role] != entry->feature)
            return request_conflict(request->role_options[spec->role], spec->name);
        request->roles[spec->role] = entry->feature;
        request->role_options[spec->role] = spec->name;
    }
    if (spec->flag)
        *spec->flag = true;
    if (spec->value)
        *spec->value = value;
    return spec->apply ? error_wrap(spec->apply(request, value), "--%s", spec->name) : NULL;
}

static const struct option_entry *find_entry(const struct option_list *list, int code)
{
    if (code >= FIRST_LONG_CODE)
        return &list->items[code - FIRST_LONG_CODE];
    ARRAY_EACH (entry, *list)
        if (code && entry->spec->letter == code)
            return entry;
    return NULL;
}

/* For what getopt_long refused in `argument`. */
static struct error *refusal(const struct option_list *list, const char *argument)
{
    const struct option_entry *known = find_entry(list, optopt);
    if (known && known->spec->argument)
        return error_new("--%s needs a value: %s", known->spec->name, known->spec->argument);
    if (known)
        return error_new("--%s takes no value", known->spec->name);
    if (optopt)
        return error_new("unknown option -%c; see --help", optopt);
    char *typed = format_text("%.*s", (int)strcspn(argument, "="), argument);
    struct near_names near = { .wanted = typed };
    ARRAY_EACH (entry, *list) {
        char *name = format_text("--%s", entry->spec->name);
        near_names_offer(&near, name);
        free(name);
    }
    char *suggestion = near_names_finish(&near);
    struct error *error =
        error_new("unknown option %s%s", typed, *suggestion ? suggestion : "; see --help");
    free(suggestion);
    free(typed);
    return error;
}

struct getopt_tables {
    ARRAY(char) letters;
    struct option *names;
};

static struct getopt_tables make_tables(const struct option_list *list, bool stop_at_argument)
{
    struct getopt_tables tables = { .names = allocate(list->count + 1, sizeof *tables.names) };
    if (stop_at_argument)
        ARRAY_PUSH(tables.letters, '+');
    for (size_t i = 0; i < list->count; i++) {
        const struct option_spec *spec = list->items[i].spec;
        tables.names[i] = (struct option){ .name = spec->name,
                                           .has_arg = spec->argument != NULL,
                                           .val = FIRST_LONG_CODE + (int)i };
        if (spec->letter)
            ARRAY_PUSH(tables.letters, spec->letter);
        if (spec->letter && spec->argument)
            ARRAY_PUSH(tables.letters, ':');
    }
    ARRAY_PUSH(tables.letters, '\0');
    return tables;
}

struct error *options_parse(const struct command_line *command_line, int argc, char **argv,
                            struct request *request)
{
    struct option_list list = options_list(command_line);
    struct getopt_tables tables = make_tables(&list, command_line->program == IN_LAUNCHER);
    struct error *error = NULL;
    opterr = optind = 0;
    for (int code;
         !error && !request->done &&
         (code = getopt_long(argc, argv, tables.letters.items, tables.names, NULL)) >= 0;) {
        const struct option_entry *entry = find_entry(&list, code);
        if (!entry) {
            error = refusal(&list, argv[optind - 1]);
        } else if (entry->spec == help_option || entry->spec == version_option) {
            if (entry->spec == help_option)
                print_help(command_line, &list);
            else
                printf("%s %s\n", command_line->name, AUDITPROF_VERSION);
            request->done = true;
            error = output_close(&(struct output){ .stream = stdout }, NULL);
        } else {
            error = apply_option(entry, optarg, request);
        }
    }
    request->inputs = argv + optind;
    request->input_count = argc - optind;
    ARRAY_FREE(tables.letters);
    free(tables.names);
    ARRAY_FREE(list);

    for (const struct feature *const *feature = features; *feature; feature++)
        if (!error && !request->done && (*feature)->check)
            error = (*feature)->check(request);
    return error;
}

struct error *options_integer(const char *text, uint64_t least, uint64_t most, uint64_t *integer)
{
    char *end;
    errno = 0;
    *integer = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || *integer < least || *integer > most)
        return error_new("'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text, least,
                         most);
    return NULL;
}

struct error *options_number(const char *text, const char *unit, double *number)
{
    char *end;
    *number = strtod(text, &end);
    if (end == text || !isfinite(*number) || *number < 0 ||
        (*end && (!unit || strcmp(end, unit) != 0)))
        return error_new("'%s' is not a number of 0 or more, such as 2.5", text);
    return NULL;
}

struct error *options_add_filter(char **list, const char *globs)
{
    const char *problem = filter_problem(globs);
    if (problem)
        return error_new("'%s': %s", globs, problem);
    append_text(list, "%s%s", *list ? "," : "", globs);
    return NULL;
}
