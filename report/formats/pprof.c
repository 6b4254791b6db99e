/* Protocol buffers that follow each other read as one with their repeated fields joined. So each
   item goes out as a Profile of its own when it is first needed, and none is kept in memory. */
#include "formats/pprof.h"

#include "base/text.h"
#include "formats/frames.h"
#include "pprof.pb-c.h"
#include "profile/bytes.h"
#include "profile/notices.h"
#include "profile/summary.h"

#include <zlib.h>

enum { BATCH_BYTES = 1 << 16 };

struct writer {
    FILE *stream;
    z_stream gzip;
    uint8_t *batch;
    size_t batch_bytes, batch_capacity;
    const struct profile *profile;
    struct frames frames;
    struct index_map texts, mappings, functions, locations;
    ARRAY(uint64_t) stack;
};

static void compress_batch(struct writer *writer, int flush)
{
    writer->gzip.next_in = writer->batch;
    writer->gzip.avail_in = writer->batch_bytes;
    do {
        uint8_t compressed[BATCH_BYTES];
        writer->gzip.next_out = compressed;
        writer->gzip.avail_out = sizeof compressed;
        deflate(&writer->gzip, flush);
        fwrite(compressed, 1, sizeof compressed - writer->gzip.avail_out, writer->stream);
    } while (writer->gzip.avail_out == 0);
    writer->batch_bytes = 0;
}

static void write_part(struct writer *writer, const Pprof__Profile *part)
{
    size_t needed = writer->batch_bytes + pprof__profile__get_packed_size(part);
    if (needed > writer->batch_capacity) {
        writer->batch_capacity = needed + BATCH_BYTES;
        writer->batch = reallocate(writer->batch, writer->batch_capacity, 1);
    }
    writer->batch_bytes += pprof__profile__pack(part, writer->batch + writer->batch_bytes);
    if (writer->batch_bytes >= BATCH_BYTES)
        compress_batch(writer, Z_NO_FLUSH);
}

#define WRITE_ITEM(writer, field, item)             \
    do {                                            \
        Pprof__Profile part = PPROF__PROFILE__INIT; \
        __typeof__(item) items[] = { item };        \
        part.n_##field = 1;                         \
        part.field = items;                         \
        write_part(writer, &part);                  \
    } while (0)

/* Gives the key an ID, from 1, and returns whether it is new. */
static bool is_new(struct index_map *map, struct index_key key, uint64_t *id)
{
    size_t known = map->count;
    *id = index_map_intern(map, key, known) + 1;
    return map->count > known;
}

/* Texts are told apart by address, so each must last until the end. */
static int64_t text_index(struct writer *writer, const char *text)
{
    uint64_t id;
    if (is_new(&writer->texts, (struct index_key){ .a = *text ? (uintptr_t)text : 0 }, &id)) {
        char *clean = text_clean(text);
        WRITE_ITEM(writer, texts, clean);
        free(clean);
    }
    return id - 1;
}

static uint64_t mapping_id(struct writer *writer, const char *file)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.file_text = text_index(writer, file);
    mapping.has_functions = mapping.has_files = mapping.has_lines = true;
    if (is_new(&writer->mappings, (struct index_key){ .a = mapping.file_text }, &mapping.id))
        WRITE_ITEM(writer, mappings, &mapping);
    return mapping.id;
}

static uint64_t function_id(struct writer *writer, uint32_t frame_index, const char *file)
{
    const struct frame *frame = &writer->frames.items[frame_index];
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.file_text = text_index(writer, *file ? file : frame->file);
    struct index_key key = { .a = frame_index, .b = function.file_text };
    if (is_new(&writer->functions, key, &function.id)) {
        function.name_text = text_index(writer, frame->name);
        /* Given the same name twice, pprof would demangle and shorten it in its own way. */
        if (frame->mangled != frame->name)
            function.mangled_text = text_index(writer, frame->mangled);
        WRITE_ITEM(writer, functions, &function);
    }
    return function.id;
}

static uint64_t location_id(struct writer *writer, uint32_t frame, const char *file,
                            uint32_t line_number)
{
    uint64_t id;
    struct index_key key = { frame, *file ? (uintptr_t)file : 0, line_number };
    if (is_new(&writer->locations, key, &id)) {
        Pprof__Line line = PPROF__LINE__INIT, *lines[] = { &line };
        line.function_id = function_id(writer, frame, file);
        line.number = line_number;
        Pprof__Location location = PPROF__LOCATION__INIT;
        location.id = id;
        location.mapping_id = mapping_id(writer, writer->frames.items[frame].library);
        location.n_lines = 1;
        location.lines = lines;
        WRITE_ITEM(writer, locations, &location);
    }
    return id;
}

/* Each call gives its function and the line that called it. A function that made the next call
   itself is on the stack already, with that line. */
static void collect_stack(struct writer *writer, uint32_t innermost, const bool *selected)
{
    const struct profile *profile = writer->profile;
    uint32_t last_frame = NO_INDEX;
    writer->stack.count = 0;
    for (uint32_t at = innermost; at != NO_INDEX; at = profile->contexts.items[at].parent) {
        const struct context *context = &profile->contexts.items[at];
        const struct site_source *source = &profile->sites.items[context->site].source;
        if (!selected[context->site])
            continue;
        if (context->function != last_frame)
            ARRAY_PUSH(writer->stack,
                       location_id(writer, context->function, context->file ? context->file : "",
                                   context->line));
        if (profile->sites.items[context->site].kind == SITE_ROOT)
            break;
        last_frame = writer->frames.site_callers[context->site];
        ARRAY_PUSH(writer->stack, location_id(writer, last_frame, source->file, source->line));
    }
}

static void write_sample(struct writer *writer, const struct context *context, uint64_t bytes,
                         uint32_t measures)
{
    Pprof__Label label = PPROF__LABEL__INIT, *labels[] = { &label };
    label.key_text = text_index(writer, "program");
    label.value_text =
        text_index(writer, text_file_name(profile_process_of(writer->profile, context)->program));
    int64_t values[4] = { context->figures.calls };
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_values = 1;
    if (measures & FIGURES_TIMED)
        values[sample.n_values++] = context->figures.self_ns;
    if (measures & FIGURES_SIZED)
        values[sample.n_values++] = bytes;
    if (measures & FIGURES_FALLIBLE)
        values[sample.n_values++] = context->figures.errors;
    sample.n_location_ids = writer->stack.count;
    sample.location_ids = writer->stack.items;
    sample.values = values;
    sample.n_labels = 1;
    sample.labels = labels;
    WRITE_ITEM(writer, samples, &sample);
}

static void write_measure(struct writer *writer, const char *name, const char *unit)
{
    Pprof__Measure measure = PPROF__MEASURE__INIT;
    measure.name_text = text_index(writer, name);
    measure.unit_text = text_index(writer, unit);
    WRITE_ITEM(writer, measures, &measure);
}

static void *allocate_for_zlib(void *unused, unsigned count, unsigned item_bytes)
{
    (void)unused;
    return allocate(count, item_bytes);
}

void pprof_write(FILE *stream, const struct profile *profile, const bool *selected)
{
    enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    struct writer writer = { .stream = stream,
                             .gzip.zalloc = allocate_for_zlib,
                             .profile = profile,
                             .frames = frames_of(profile) };
    deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    struct summary summary = summary_of(profile, NO_INDEX);
    struct notices notices = notices_with_marks(profile);
    bool timed = summary.figures_flags & FIGURES_TIMED;

    text_index(&writer, "");
    mapping_id(&writer, text_file_name(summary.program));
    write_measure(&writer, "calls", "count");
    if (timed)
        write_measure(&writer, "time", "nanoseconds");
    if (summary.figures_flags & FIGURES_SIZED)
        write_measure(&writer, "bytes", "bytes");
    if (summary.figures_flags & FIGURES_FALLIBLE)
        write_measure(&writer, "errors", "count");
    Pprof__Profile times = PPROF__PROFILE__INIT;
    times.default_measure_text = text_index(&writer, timed ? "time" : "calls");
    times.start_unix_ns = profile->runs.count ? profile->runs.items[0].start_unix_ns : 0;
    times.duration_ns = summary.wall_ns;
    write_part(&writer, &times);
    ARRAY_EACH (notice, notices) {
        WRITE_ITEM(&writer, comment_texts, text_index(&writer, *notice));
    }
    uint64_t *bytes = bytes_of_selection(profile, selected);
    for (size_t index = 0; index < profile->contexts.count; index++) {
        const struct context *context = &profile->contexts.items[index];
        if (selected[context->site] && (context->figures.calls || context->figures.self_ns)) {
            collect_stack(&writer, index, selected);
            write_sample(&writer, context, bytes[index], summary.figures_flags);
        }
    }
    free(bytes);
    compress_batch(&writer, Z_FINISH);

    deflateEnd(&writer.gzip);
    notices_free(&notices);
    ARRAY_FREE(writer.stack);
    index_map_free(&writer.texts);
    index_map_free(&writer.mappings);
    index_map_free(&writer.functions);
    index_map_free(&writer.locations);
    frames_free(&writer.frames);
    free(writer.batch);
}
