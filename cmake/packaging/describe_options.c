/* describe_options PROGRAM man|bash|zsh TEMPLATE OUTPUT
   Copies the template, with the program's options in place of the line @OPTIONS@. */
#include "base/notice.h"
#include "launcher/settings.h"

#include <ctype.h>
#include <string.h>

/* Writes `text` with a backslash before each letter of `special`. */
static void write_escaped(FILE *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            fputc('\\', out);
        fputc(*text, out);
    }
}

static void write_man(FILE *out, const struct option_spec *option, bool begins_section)
{
    if (begins_section)
        fprintf(out, ".SS %s\n", option_section_titles[option->section]);
    fputs(".TP\n", out);
    if (option->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", out);
    write_escaped(out, option->name, "-");
    if (option->argument)
        fprintf(out, " \\fI%s", option->argument);
    fprintf(out, "\\fR\n\\&%c", toupper((unsigned char)*option->help));
    write_escaped(out, option->help + 1, "-\\");
    fputs(".\n", out);
}

static void write_bash(FILE *out, const struct option_spec *option, bool begins_section)
{
    (void)begins_section;
    char *takes = option->choices ? format_text("=%s", option->choices)
                                  : format_text("%s", option->argument ? option->argument : "");
    fprintf(out, "        [--%s]='%s'\n", option->name, takes);
    if (option->letter)
        fprintf(out, "        [-%c]='%s'\n", option->letter, takes);
    free(takes);
}

static void write_zsh(FILE *out, const struct option_spec *option, bool begins_section)
{
    (void)begins_section;
    const char *argument = option->argument;
    fputs("    '*'", out);
    if (option->letter)
        fprintf(out, "{-%c%s,", option->letter, argument ? "+" : "");
    fprintf(out, "--%s%s%s\"[", option->name, argument ? "=" : "", option->letter ? "}" : "");
    write_escaped(out, option->help, "[]\"$`");
    fputc(']', out);
    if (argument)
        fprintf(out, ":%s:", argument);
    if (option->choices) {
        fputc('(', out);
        write_escaped(out, option->choices, ":");
        fputc(')', out);
    } else if (argument) {
        fputs(strcmp(argument, "FILE") == 0      ? "_files"
              : strcmp(argument, "DIR") == 0     ? "_directories"
              : strcmp(argument, "COMMAND") == 0 ? "_cmdstring"
                                                 : " ",
              out);
    }
    fputs("\"\n", out);
}

static void write_options(FILE *out, const char *program, const char *format)
{
    static const struct command_line reporter = { .program = IN_REPORTER };
    bool is_launcher = strcmp(program, launcher_command_line.name) == 0;
    struct option_list options =
        command_line_options(is_launcher ? &launcher_command_line : &reporter);
    void (*write_option)(FILE *, const struct option_spec *, bool) =
        strcmp(format, "man") == 0    ? write_man
        : strcmp(format, "bash") == 0 ? write_bash
                                      : write_zsh;

    for (enum option_section section = 0; section < SECTION_COUNT; section++) {
        size_t written = 0;
        ARRAY_EACH (option, options)
            if (option->spec->section == section)
                write_option(out, option->spec, written++ == 0);
    }
    ARRAY_FREE(options);
}

static struct error *describe(const char *program, const char *format, const char *template_path,
                              const char *output_path)
{
    FILE *template = fopen(template_path, "re");
    if (!template)
        return error_from_errno("cannot read %s", template_path);
    struct output output;
    struct error *error = output_open(&output, output_path, stdout);
    char *line = NULL;
    for (size_t capacity; !error && getline(&line, &capacity, template) > 0;) {
        if (strcmp(line, "@OPTIONS@\n") == 0)
            write_options(output.stream, program, format);
        else
            fputs(line, output.stream);
    }
    free(line);
    fclose(template);
    return output_close(&output, error);
}

int main(int argc, char **argv)
{
    struct error *error = argc == 5 ? describe(argv[1], argv[2], argv[3], argv[4])
                                    : error_new("needs four arguments");
    if (!error)
        return EXIT_SUCCESS;
    notice("%s", error->message);
    error_free(error);
    return EXIT_FAILURE;
}
