#include "page/excerpts.h"

#include "formats/json_value.h"
#include "symbols/source.h"

enum { CONTEXT_LINES = 5, TAB_COLUMNS = 4, MOST_LINE_BYTES = 400 };

uint32_t excerpts_add(struct excerpts *excerpts, struct binary *binary,
                      const struct location *location)
{
    if (!location->file || !location->line || !source_line(binary, location->file, location->line))
        return NO_INDEX;
    const char *path = string_pool_intern(&excerpts->paths, location->file);
    uint32_t index = index_map_intern(
        &excerpts->by_path, (struct index_key){ .a = (uintptr_t)path }, excerpts->files.count);
    if (index == excerpts->files.count)
        ARRAY_PUSH(excerpts->files, (struct excerpt){ .binary = binary, .path = path });
    ARRAY_PUSH(excerpts->files.items[index].lines, location->line);
    return index;
}

static json_t *line_json(unsigned number, const char *text)
{
    char spaced[MOST_LINE_BYTES + TAB_COLUMNS];
    size_t length = 0;
    for (; *text && length < MOST_LINE_BYTES; text++) {
        do
            spaced[length++] = *text == '\t' ? ' ' : *text;
        while (*text == '\t' && length % TAB_COLUMNS);
    }
    spaced[length] = '\0';
    return json_pack("[Io]", (json_int_t)number, json_text(spaced));
}

static int rising(const void *a, const void *b)
{
    unsigned first = *(const unsigned *)a, second = *(const unsigned *)b;
    return (first > second) - (first < second);
}

static json_t *lines_json(struct excerpt *file)
{
    json_t *lines = json_array();
    qsort(file->lines.items, file->lines.count, sizeof *file->lines.items, rising);
    unsigned next = 1;
    ARRAY_EACH (used, file->lines) {
        if (*used > next + CONTEXT_LINES)
            next = *used - CONTEXT_LINES;
        for (const char *text;
             next <= *used + CONTEXT_LINES && (text = source_line(file->binary, file->path, next));
             next++)
            json_array_append_new(lines, line_json(next, text));
    }
    return lines;
}

void excerpts_finish(struct excerpts *excerpts, json_t *files)
{
    ARRAY_EACH (file, excerpts->files) {
        json_array_append_new(
            files, json_pack("{soso}", "path", json_text(file->path), "lines", lines_json(file)));
        ARRAY_FREE(file->lines);
    }
    ARRAY_FREE(excerpts->files);
    index_map_free(&excerpts->by_path);
    string_pool_free(&excerpts->paths);
}
