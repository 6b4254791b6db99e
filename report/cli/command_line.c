#include "cli/command_line.h"

#include "base/near_names.h"
#include "formats/text_table.h"
#include "query/options.h"
#include "views/options.h"

#include <getopt.h>
#include <string.h>

enum { FIRST_LONG_CODE = 256, HELP_WIDTH = 80, HELP_INDENT = 28 };

static const struct option_spec help_option = {
    .name = "help", .letter = 'h', .help = "show this help", .section = SECTION_GENERAL
};
static const struct option_spec version_option = { .name = "version",
                                                   .help = "show the version",
                                                   .section = SECTION_GENERAL };

static const struct placed_group shared_groups[] = {
    { &view_options, offsetof(struct options, query) },
    { &format_options, offsetof(struct options, query) },
    { &page_options, offsetof(struct options, page) },
    { &gate_options, offsetof(struct options, gate) },
    { &keep_options, offsetof(struct options, keep) },
    { &query_options, offsetof(struct options, query) },
    { 0 },
};

const char *const option_section_titles[SECTION_COUNT] = {
    [SECTION_RECORDING] = "Recording", [SECTION_ROWS] = "Rows",
    [SECTION_VIEWS] = "Views",         [SECTION_FORMATS] = "Formats",
    [SECTION_LIVE] = "Live",           [SECTION_KEEPING] = "Keeping",
    [SECTION_CODE] = "Finding code",   [SECTION_COMPARING] = "Comparing",
    [SECTION_GENERAL] = "General",
};

static void offer(struct option_list *list, const struct option_spec *spec, size_t group_offset)
{
    ARRAY_EACH (entry, *list)
        if (!strcmp(entry->spec->name, spec->name) ||
            (spec->letter && entry->spec->letter == spec->letter))
            return;
    ARRAY_PUSH(*list, (struct option_entry){ spec, group_offset + spec->offset });
}

struct option_list command_line_options(const struct command_line *command_line)
{
    struct option_list list = { 0 };
    for (const struct placed_group *own = command_line->own_groups; own && own->group; own++)
        for (const struct option_spec *spec = own->group->specs; spec->name; spec++)
            offer(&list, spec, own->offset);
    for (const struct placed_group *shared = shared_groups; shared->group; shared++)
        for (const struct option_spec *spec = shared->group->specs; spec->name; spec++)
            if ((spec->programs ? spec->programs : IN_REPORTER) & command_line->program)
                offer(&list, spec, shared->offset);
    offer(&list, &help_option, 0);
    offer(&list, &version_option, 0);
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
                                  struct options *options)
{
    const struct option_spec *spec = entry->spec;
    struct query *query = &options->query;
    if (spec->view) {
        if (query->view && query->view != spec->view)
            return option_conflict(query->view_option, spec->name);
        query->view = spec->view;
        query->view_option = spec->name;
    }
    if (spec->format) {
        if (query->format && query->format != spec->format)
            return option_conflict(query->format_option, spec->name);
        query->format = spec->format;
        query->format_option = spec->name;
    }
    if (!spec->apply)
        return NULL;
    return error_wrap(spec->apply((char *)options + entry->offset, value), "--%s", spec->name);
}

static struct error *check_groups(const struct placed_group *groups, const struct options *options)
{
    for (const struct placed_group *placed = groups; placed && placed->group; placed++)
        if (placed->group->check)
            TRY(placed->group->check((const char *)options + placed->offset, &options->query));
    return NULL;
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

struct error *command_line_parse(const struct command_line *command_line, int argc, char **argv,
                                 struct options *options, bool *done)
{
    struct option_list list = command_line_options(command_line);
    struct getopt_tables tables = make_tables(&list, command_line->program == IN_LAUNCHER);
    struct error *error = NULL;
    opterr = optind = 0;
    for (int code;
         !error && !*done &&
         (code = getopt_long(argc, argv, tables.letters.items, tables.names, NULL)) >= 0;) {
        const struct option_entry *entry = find_entry(&list, code);
        if (!entry) {
            error = refusal(&list, argv[optind - 1]);
        } else if (entry->spec == &help_option || entry->spec == &version_option) {
            if (entry->spec == &help_option)
                print_help(command_line, &list);
            else
                printf("%s %s\n", command_line->name, AUDITPROF_VERSION);
            *done = true;
            error = output_close(&(struct output){ .stream = stdout }, NULL);
        } else {
            error = apply_option(entry, optarg, options);
        }
    }
    options->query.inputs = argv + optind;
    options->query.input_count = argc - optind;
    ARRAY_FREE(tables.letters);
    free(tables.names);
    ARRAY_FREE(list);

    if (error || *done)
        return error;
    TRY(check_groups(command_line->own_groups, options));
    return check_groups(shared_groups, options);
}
