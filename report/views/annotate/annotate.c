#include "base/notice.h"
#include "views/annotate/annotation.h"
#include "views/views.h"

#include <string.h>

enum { USUAL_FUNCTIONS = 10 };

static struct annotation_style style_of(const struct query *query)
{
    bool is_att = query->syntax && strcmp(query->syntax, "att") == 0;
    return (struct annotation_style){ is_att ? SYNTAX_ATT : SYNTAX_INTEL, query->opcodes };
}

static struct error *write_text(struct report *report, const struct annotation *annotation,
                                size_t count)
{
    FILE *stream;
    TRY(sink_stream(&report->sink, &stream));
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "\n" : "", stream);
        annotation_write_text(report, stream, &annotation->functions.items[i],
                              style_of(report->query));
    }
    return NULL;
}

static struct error *write_table(struct report *report, const struct annotation *annotation,
                                 size_t count)
{
    struct table table = report_table(report);
    for (size_t i = 0; i < count; i++)
        annotation_add_rows(report, &table, &annotation->functions.items[i],
                            style_of(report->query));
    return sink_write_table(&report->sink, &table);
}

static struct error *write_annotation(struct report *report, const struct annotation *annotation)
{
    size_t count = annotation->functions.count;
    size_t limit = sink_row_limit(report->query, USUAL_FUNCTIONS);
    TRY((report->query->format ? write_table : write_text)(report, annotation,
                                                           count < limit ? count : limit));
    if (count > limit)
        notice("listed the costliest %zu of %zu matching functions; --top sets how many", limit,
               count);
    return NULL;
}

static struct error *show(struct report *report)
{
    struct annotation annotation = { 0 };
    struct error *error = annotation_gather(report, report->query->subject, &annotation);
    if (!error)
        error = write_annotation(report, &annotation);
    /* A missing or rebuilt binary is the likely cause, and notices follow only a success. */
    const char *sentence;
    for (size_t i = 0; !annotation.functions.count && (sentence = names_notice(&report->names, i));
         i++)
        notice("%s", sentence);
    annotation_free(&annotation);
    return error;
}

const struct view annotate_view = { .needs = NEED_FIGURES, .show = show };
