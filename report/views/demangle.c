#include "demangle/demangle.h"
#include "views/views.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

struct word_filter {
    FILE *stream;
    char word[DEMANGLE_MAX_INPUT_BYTES + 1];
    size_t length;
    bool overlong; /* the word's start has been passed on already */
};

static void end_word(struct word_filter *filter)
{
    /* A full stop may end a sentence, and assemblers put one or a dollar before a name. */
    char *name = filter->word + (filter->word[0] == '.' || filter->word[0] == '$');
    char *end = filter->word + filter->length;
    *end = '\0';
    while (end > name && end[-1] == '.')
        end--;
    char after = *end;
    *end = '\0';
    char *text = filter->overlong ? NULL : demangle_full(name);
    *end = after;
    if (text) {
        fwrite(filter->word, 1, name - filter->word, filter->stream);
        text_write_clean(filter->stream, text);
    }
    fputs(text ? end : filter->word, filter->stream);
    free(text);
    filter->length = 0;
    filter->overlong = false;
}

static void filter_bytes(struct word_filter *filter, const char *bytes, size_t count)
{
    for (const char *at = bytes; at < bytes + count; at++) {
        if (!isalnum((unsigned char)*at) && *at != '_' && *at != '.' && *at != '$') {
            if (filter->length)
                end_word(filter);
            putc_unlocked(*at, filter->stream);
            continue;
        }
        if (filter->length == DEMANGLE_MAX_INPUT_BYTES) {
            fwrite(filter->word, 1, filter->length, filter->stream);
            filter->length = 0;
            filter->overlong = true;
        }
        filter->word[filter->length++] = *at;
    }
}

/* Flushing before each wait lets it sit in a live pipeline. */
static struct error *filter_standard_input(struct word_filter *filter)
{
    char bytes[1 << 16];
    for (ssize_t count;
         fflush(filter->stream) == 0 && (count = read(STDIN_FILENO, bytes, sizeof bytes));) {
        if (count < 0 && errno != EINTR)
            return error_from_errno("cannot read standard input");
        filter_bytes(filter, bytes, count > 0 ? count : 0);
    }
    if (filter->length)
        end_word(filter);
    return NULL;
}

static struct error *show(struct report *report)
{
    struct word_filter filter = { 0 };
    TRY(sink_stream(&report->sink, &filter.stream));
    for (size_t i = 0; i < report->query->input_count; i++) {
        filter_bytes(&filter, report->query->inputs[i], strlen(report->query->inputs[i]));
        filter_bytes(&filter, "\n", 1);
    }
    return report->query->input_count ? NULL : filter_standard_input(&filter);
}

static struct error *check(const struct query *query)
{
    return query->format ? error_new("--demangle filters text and cannot be used with --%s; "
                                     "reports demangle names by default",
                                     query->format_option)
                         : NULL;
}

const struct view demangle_view = { .check = check, .show = show };
