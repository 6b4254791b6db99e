#include "views/annotate/annotation.h"

#include <strings.h>

enum { USUAL_FUNCTIONS = 10 };

static const char *wanted_name;
static struct annotation_style style;
static bool syntax_given;

static struct error *set_syntax(struct request *request, const char *value)
{
    (void)request;
    syntax_given = true;
    if (strcasecmp(value, "intel") == 0)
        style.syntax = SYNTAX_INTEL;
    else if (strcasecmp(value, "att") == 0 || strcasecmp(value, "at&t") == 0)
        style.syntax = SYNTAX_ATT;
    else
        return error_new("'%s' is not intel or att", value);
    return NULL;
}

static struct error *check(struct request *request)
{
    (void)request;
    if (!wanted_name && (syntax_given || style.opcodes))
        return error_new("--%s needs --annotate", syntax_given ? "syntax" : "opcodes");
    return NULL;
}

static struct error *write_text(struct request *request, const struct annotation *annotation,
                                size_t count)
{
    FILE *stream;
    TRY(request_stream(request, &stream));
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "\n" : "", stream);
        annotation_write_text(request, stream, &annotation->functions.items[i], style);
    }
    return NULL;
}

static struct error *write_table(struct request *request, const struct annotation *annotation,
                                 size_t count)
{
    struct table table = { 0 };
    for (size_t i = 0; i < count; i++)
        annotation_add_rows(request, &table, &annotation->functions.items[i], style);
    struct error *error = request_write_table(request, &table);
    table_free(&table);
    return error;
}

static struct error *write_annotation(struct request *request, const struct annotation *annotation)
{
    const struct feature *format = request->roles[ROLE_FORMAT];
    size_t count = annotation->functions.count;
    size_t limit = request_row_limit(request, USUAL_FUNCTIONS);
    TRY((format ? write_table : write_text)(request, annotation, count < limit ? count : limit));
    if (count > limit)
        request_notice(request,
                       "listed the costliest %zu of %zu matching functions; --top sets how many",
                       limit, count);
    return NULL;
}

static struct error *run(struct request *request)
{
    TRY(request_load(request, WITHOUT_TREE));
    struct annotation annotation = { 0 };
    struct error *error = annotation_gather(request, wanted_name, &annotation);
    if (!error)
        error = write_annotation(request, &annotation);
    /* A missing or rebuilt binary is the likely cause, and notices follow only a success. */
    const char *notice;
    for (size_t i = 0;
         annotation.functions.count == 0 && (notice = finder_notice(request_finder(request), i));
         i++)
        request_notice(request, "%s", notice);
    annotation_free(&annotation);
    return error;
}

static const struct option_spec options[] = {
    { .name = "annotate",
      .argument = "FUNCTION",
      .help = "disassemble a function, with its source and each call's count and time",
      .section = SECTION_VIEWS,
      .role = ROLE_VIEW,
      .programs = IN_BOTH,
      .value = &wanted_name },
    { .name = "syntax",
      .argument = "NAME",
      .help = "x86 syntax for --annotate: intel (default) or att",
      .choices = "intel att",
      .section = SECTION_VIEWS,
      .programs = IN_BOTH,
      .apply = set_syntax },
    { .name = "opcodes",
      .help = "show each instruction's bytes in --annotate",
      .section = SECTION_VIEWS,
      .programs = IN_BOTH,
      .flag = &style.opcodes },
    { 0 },
};

const struct feature annotate_feature = { .options = options, .check = check, .run = run };
