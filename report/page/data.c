#include "page/data.h"

#include <string.h>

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
