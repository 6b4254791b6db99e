#include "page/data.h"

#include "base/index_map.h"

#include <inttypes.h>
#include <string.h>

/* As in script/sums.js. */
enum {
    FLAG_TIMED = 1,
    FLAG_ESTIMATED = 2,
    FLAG_RECURSIVE = 4,
    FLAG_SPLIT = 8,
    FLAG_SIZED = 16,
    FLAG_FALLIBLE = 32,
    FLAG_CALLS_SHARED = 64,
};

/* In JSON a '<' can only be in a string, where its escape means the same. */
static int write_escaped(const char *text, size_t bytes, void *stream)
{
    const char *end = text + bytes;
    for (const char *bracket; (bracket = memchr(text, '<', end - text)); text = bracket + 1) {
        fwrite(text, 1, bracket - text, stream);
        fputs("\\u003c", stream);
    }
    fwrite(text, 1, end - text, stream);
    return 0;
}

void data_write(FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    json_dump_callback(value, write_escaped, stream, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
}

void data_write_sums(FILE *stream, const struct figures *figures)
{
    uint32_t has = figures->flags;
    fprintf(stream, ",%d,%" PRIu64,
            (has & FIGURES_TIMED ? FLAG_TIMED : 0) |
                (figures_are_estimates(has) ? FLAG_ESTIMATED : 0) |
                (has & FIGURES_RECURSIVE ? FLAG_RECURSIVE : 0) |
                (has & FIGURES_SPLIT ? FLAG_SPLIT : 0) | (has & FIGURES_SIZED ? FLAG_SIZED : 0) |
                (has & FIGURES_FALLIBLE ? FLAG_FALLIBLE : 0) |
                (has & FIGURES_CALLS_SHARED ? FLAG_CALLS_SHARED : 0),
            figures->calls);
    if (has & FIGURES_TIMED)
        fprintf(stream, ",%" PRIu64 ",%" PRIu64, figures->total_ns, figures->self_ns);
    if (has & FIGURES_SPLIT)
        fprintf(stream, ",%" PRIu64 ",%" PRIu64, figures->wait_ns, figures->faults);
    if (has & FIGURES_SIZED)
        fprintf(stream, ",%" PRIu64, figures->bytes);
    if (has & FIGURES_FALLIBLE)
        fprintf(stream, ",%" PRIu64, figures->errors);
}

void data_set_index(json_t *object, const char *key, uint32_t index)
{
    if (index != NO_INDEX)
        json_object_set_new_nocheck(object, key, json_integer(index));
}
