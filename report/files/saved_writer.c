#include "base/output.h"
#include "files/saved.h"
#include "files/saved_layout.h"

#include <string.h>
#include <zlib.h>

/* The default level takes three times as long, and saves a few percent. */
enum { COMPRESSION_LEVEL = 2 };

struct writer {
    ARRAY(uint8_t) content;
    struct index_map texts;
};

static void put_number(struct writer *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        ARRAY_PUSH(writer->content, (uint8_t)(number | 0x80));
    ARRAY_PUSH(writer->content, (uint8_t)number);
}

static void put_text(struct writer *writer, const char *text)
{
    size_t known = writer->texts.count;
    put_number(writer, text ? index_map_intern(&writer->texts, index_key_of(text), known + 1) : 0);
    if (!text || writer->texts.count == known)
        return;
    for (size_t i = 0; text[i] && i < RECORDING_MAX_TEXT_BYTES - 1; i++)
        ARRAY_PUSH(writer->content, (uint8_t)text[i]);
    ARRAY_PUSH(writer->content, 0);
}

static void put_latency(struct writer *writer, const struct latency *latency)
{
    put_number(writer, latency->count);
    for (uint32_t i = 0, next_bucket = 0; i < latency->count; i++) {
        put_number(writer, latency->items[i].bucket - next_bucket);
        put_number(writer, latency->items[i].calls);
        next_bucket = latency->items[i].bucket + 1;
    }
}

static void put_field(struct writer *writer, const struct saved_field *field, const char *item)
{
    const void *member = item + field->offset;
    if (field->kind == SAVED_TEXT) {
        put_text(writer, *(const char *const *)member);
    } else if (field->kind == SAVED_HISTOGRAM) {
        put_latency(writer, member);
    } else {
        uint64_t number = 0;
        memcpy(&number, member, field->bytes);
        put_number(writer, field->kind == SAVED_INDEX ? (uint32_t)(number + 1) : number);
    }
}

static void put_table(struct writer *writer, const struct profile *profile,
                      const struct saved_layout *layout)
{
    ARRAY(char) array;
    memcpy(&array, (const char *)profile + layout->offset, sizeof array);
    put_number(writer, array.count);
    for (size_t i = 0; i < array.count; i++)
        for (const struct saved_field *field = layout->fields; field->kind; field++)
            put_field(writer, field, array.items + i * layout->item_bytes);
}

static struct error *write_content(const uint8_t *content, size_t size, FILE *stream)
{
    if (size > SAVED_MAX_CONTENT_BYTES)
        return error_new("the profile is too large to save: over 1 GiB before compression");
    uLongf body_bytes = compressBound(size);
    uint8_t *body = allocate(body_bytes, 1);
    int status = compress2(body, &body_bytes, content, size, COMPRESSION_LEVEL);
    if (status == Z_OK) {
        if (body_bytes < saved_least_body_bytes(size))
            body_bytes = saved_least_body_bytes(size);
        struct saved_header header = { .version = SAVED_VERSION,
                                       .content_bytes = size,
                                       .body_bytes = body_bytes,
                                       .body_crc32 = crc32_z(0, body, body_bytes) };
        memcpy(header.magic, SAVED_MAGIC, sizeof header.magic);
        fwrite(&header, sizeof header, 1, stream);
        fwrite(body, body_bytes, 1, stream);
    }
    free(body);
    return status == Z_OK ? NULL : error_new("cannot compress the profile: %s", zError(status));
}

struct error *saved_write_stream(const struct profile *profile, FILE *stream)
{
    if (profile->runs.count > SAVED_MAX_RUNS)
        return error_new("a saved profile holds at most %d runs", SAVED_MAX_RUNS);
    struct writer writer = { 0 };
    for (int table = 0; table < SAVED_TABLES; table++)
        put_table(&writer, profile, &saved_layouts[table]);
    struct error *error = write_content(writer.content.items, writer.content.count, stream);
    ARRAY_FREE(writer.content);
    index_map_free(&writer.texts);
    return error;
}

struct error *saved_write(const struct profile *profile, const char *path)
{
    struct output output;
    TRY(output_open(&output, path, stdout));
    return output_close(&output, saved_write_stream(profile, output.stream));
}
