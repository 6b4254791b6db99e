#include "files/saved.h"
#include "files/saved_layout.h"
#include "profile/samples.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* After the first fault, everything reads as zero. */
struct reader {
    const uint8_t *at, *end;
    const char *fault;
    struct profile *profile;
    uint32_t version, first_run;
    ARRAY(const char *) texts;
    ARRAY(uint32_t) indexes[SAVED_TABLES]; /* in the profile, of each item read so far */
    struct latency latency;
};

union item {
    struct run run;
    struct process process;
    struct thread thread;
    struct object object;
    struct function function;
    struct site site;
    struct note note;
    struct context context;
    struct breakdown breakdown;
    struct slow_call slow_call;
    struct place place;
    struct sampled_thread sampled_thread;
    struct sample sample;
    struct caller caller;
};

static uint64_t fail(struct reader *reader, const char *fault)
{
    if (!reader->fault)
        reader->fault = fault;
    reader->at = reader->end;
    return 0;
}

static uint64_t take_number(struct reader *reader, uint64_t most)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number <= most ? number : fail(reader, "a number is out of range");
    }
    return fail(reader, "a number has no end");
}

static const char *take_text(struct reader *reader)
{
    size_t number = take_number(reader, reader->texts.count + 1);
    if (number > reader->texts.count) {
        const char *text = (const char *)reader->at;
        size_t length = strnlen(text, reader->end - reader->at);
        if (length == (size_t)(reader->end - reader->at) || length >= RECORDING_MAX_TEXT_BYTES) {
            fail(reader, "a name has no end within 65,535 bytes");
            return NULL;
        }
        reader->at += length + 1;
        ARRAY_PUSH(reader->texts, string_pool_intern(&reader->profile->strings, text));
    }
    return number ? reader->texts.items[number - 1] : NULL;
}

static void take_latency(struct reader *reader)
{
    reader->latency.count = 0;
    uint64_t next_bucket = 0;
    for (size_t left = take_number(reader, LATENCY_BUCKETS); left && !reader->fault; left--) {
        uint64_t bucket = next_bucket + take_number(reader, LATENCY_BUCKETS);
        if (bucket >= LATENCY_BUCKETS)
            fail(reader, "a histogram is out of range");
        latency_add(&reader->latency, bucket, take_number(reader, INT64_MAX));
        next_bucket = bucket + 1;
    }
}

static void take_field(struct reader *reader, const struct saved_field *field, char *member)
{
    bool present = true;
    if (field->kind == SAVED_TEXT) {
        const char *text = take_text(reader);
        present = text;
        *(const char **)member = text;
    } else if (field->kind == SAVED_HISTOGRAM) {
        take_latency(reader);
        *(struct latency *)member = reader->latency;
    } else if (field->kind == SAVED_INDEX) {
        /* Only an item that was read can be referred to, so the tree has no cycle. */
        size_t number = take_number(reader, reader->indexes[field->table].count);
        present = number;
        *(uint32_t *)member = number ? reader->indexes[field->table].items[number - 1] : NO_INDEX;
    } else {
        uint64_t most = field->most ? field->most : UINT64_MAX >> (64 - 8 * field->bytes);
        uint64_t number = take_number(reader, most);
        memcpy(member, &number, field->bytes);
    }
    if (!present && !field->optional)
        fail(reader, "a field is missing");
}

static uint32_t add_site(struct reader *reader, const struct site *site)
{
    if ((site->kind == SITE_CALL) != (site->object != NO_INDEX))
        return fail(reader, "a call site has no object");
    return profile_add_site(reader->profile, site);
}

static bool makes_sense(const struct figures *figures)
{
    return figures->min_ns <= figures->max_ns && figures->max_ns <= INT64_MAX;
}

static uint32_t add_breakdown(struct reader *reader, const struct breakdown *breakdown)
{
    if (breakdown->site == NO_INDEX && breakdown->kind != BREAKDOWN_GAP &&
        breakdown->kind != BREAKDOWN_SPAN)
        return fail(reader, "a field is missing");
    if (!makes_sense(&breakdown->figures))
        return fail(reader, "a call's times make no sense");
    profile_add_breakdown(reader->profile, breakdown);
    return NO_INDEX;
}

static uint32_t add_context(struct reader *reader, const struct context *context)
{
    if (context->parent != NO_INDEX &&
        reader->profile->contexts.items[context->parent].thread != context->thread)
        return fail(reader, "a call's parent is on another thread");
    if (!makes_sense(&context->figures))
        return fail(reader, "a call's times make no sense");
    return profile_add_context(reader->profile, context->thread, context->parent, context->site,
                               &context->figures);
}

static uint32_t add_sample(struct reader *reader, const struct sample *sample)
{
    if (sample->parent != NO_INDEX &&
        reader->profile->samples.items[sample->parent].thread != sample->thread)
        return fail(reader, "a sample's caller is on another thread");
    return samples_add(reader->profile, sample);
}

static uint32_t add_item(struct reader *reader, enum saved_table table, union item *item)
{
    struct profile *profile = reader->profile;
    uint32_t run = reader->first_run + reader->indexes[SAVED_RUNS].count;
    switch (table) {
    case SAVED_RUNS:
        profile_add_run(profile, run, &item->run);
        return run;
    case SAVED_PROCESSES:
        return profile_add_process(profile, &item->process);
    case SAVED_THREADS:
        return profile_add_thread(profile, &item->thread);
    case SAVED_OBJECTS:
        return profile_merge_object(profile, &item->object);
    case SAVED_FUNCTIONS:
        return profile_add_function(profile, item->function.mangled, item->function.object,
                                    item->function.flags, item->function.address);
    case SAVED_SITES:
        return add_site(reader, &item->site);
    case SAVED_NOTES:
        profile_add_note(profile, &item->note);
        return NO_INDEX;
    case SAVED_BREAKDOWNS:
        return add_breakdown(reader, &item->breakdown);
    case SAVED_PLACES:
        return samples_add_place(profile, &item->place);
    case SAVED_SAMPLED_THREADS:
        return samples_add_thread(profile, &item->sampled_thread);
    case SAVED_SAMPLES:
        return add_sample(reader, &item->sample);
    case SAVED_CALLERS:
        return samples_caller_fits(profile, &item->caller)
                   ? samples_add_caller(profile, &item->caller)
                   : fail(reader, "a stack makes no sense");
    case SAVED_SLOW_CALLS:
        profile_add_slow_call(profile, &item->slow_call);
        return NO_INDEX;
    default:
        return add_context(reader, &item->context);
    }
}

static void take_table(struct reader *reader, enum saved_table table)
{
    size_t count = take_number(reader, table == SAVED_RUNS ? SAVED_MAX_RUNS : UINT32_MAX);
    for (size_t i = 0; i < count && !reader->fault; i++) {
        union item item;
        memset(&item, 0, sizeof item);
        for (const struct saved_field *field = saved_layouts[table].fields; field->kind; field++)
            if (field->since <= reader->version)
                take_field(reader, field, (char *)&item + field->offset);
        if (!reader->fault) {
            uint32_t index = add_item(reader, table, &item);
            ARRAY_PUSH(reader->indexes[table], index);
        }
    }
}

static struct error *damaged(const char *fault)
{
    return error_new("the saved profile is damaged: %s; copy or save it again", fault);
}

struct error *saved_parse_content(struct profile *profile, const uint8_t *bytes, size_t size,
                                  uint32_t version, uint32_t first_run)
{
    struct reader reader = { .at = bytes,
                             .end = bytes + size,
                             .profile = profile,
                             .version = version,
                             .first_run = first_run };
    for (int table = 0; table < SAVED_TABLES; table++)
        if (saved_layouts[table].since <= version)
            take_table(&reader, table);
    if (reader.at != reader.end || !reader.indexes[SAVED_RUNS].count)
        fail(&reader, "its tables do not fill it");
    for (int table = 0; table < SAVED_TABLES; table++)
        ARRAY_FREE(reader.indexes[table]);
    ARRAY_FREE(reader.texts);
    latency_free(&reader.latency);
    return reader.fault ? damaged(reader.fault) : NULL;
}

static struct error *truncated(void)
{
    return error_new("the saved profile is truncated; copy or save it again");
}

/* `size` is how much of the header there is; the rest is zeros. */
static struct error *check_header(const struct saved_header *header, size_t size)
{
    if (memcmp(header->magic, SAVED_MAGIC, sizeof header->magic) != 0)
        return error_new("not a saved profile; name a file made by --save");
    if (header->version > SAVED_VERSION)
        return error_new("saved in format version %u, which is newer than this program's %d; "
                         "upgrade auditprof",
                         header->version, SAVED_VERSION);
    if (size < sizeof *header)
        return truncated();
    if (header->content_bytes > SAVED_MAX_CONTENT_BYTES ||
        header->body_bytes < saved_least_body_bytes(header->content_bytes))
        return damaged("it would inflate beyond the limit");
    if (!header->version || header->body_bytes > compressBound(header->content_bytes))
        return damaged("its header makes no sense");
    return NULL;
}

struct error *saved_parse(struct profile *profile, const void *bytes, size_t size,
                          uint32_t first_run)
{
    struct saved_header header = { 0 };
    memcpy(&header, bytes, size < sizeof header ? size : sizeof header);
    TRY(check_header(&header, size));
    const uint8_t *body = (const uint8_t *)bytes + sizeof header;
    if (size - sizeof header < header.body_bytes)
        return truncated();
    if (size - sizeof header > header.body_bytes)
        return damaged("something follows its end");
    if (crc32_z(0, body, header.body_bytes) != header.body_crc32)
        return damaged("its checksum is wrong");

    uLongf content_bytes = header.content_bytes;
    uint8_t *content = allocate(content_bytes, 1);
    struct error *error;
    if (uncompress(content, &content_bytes, body, header.body_bytes) != Z_OK ||
        content_bytes != header.content_bytes)
        error = damaged("it does not inflate to its stated size");
    else
        error = saved_parse_content(profile, content, content_bytes, header.version, first_run);
    free(content);
    return error;
}

/* Reads on from `*size` until there are `wanted` bytes or no more. */
static struct error *read_up_to(int descriptor, void *bytes, size_t *size, size_t wanted)
{
    while (*size < wanted) {
        ssize_t count = read(descriptor, (char *)bytes + *size, wanted - *size);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return error_from_errno("cannot read it");
        *size += count > 0 ? count : 0;
    }
    return NULL;
}

struct error *saved_read(struct profile *profile, int descriptor, uint32_t first_run)
{
    struct saved_header header = { 0 };
    size_t size = 0;
    TRY(read_up_to(descriptor, &header, &size, sizeof header));
    TRY(check_header(&header, size));
    size_t wanted = sizeof header + header.body_bytes + 1;
    void *bytes = memcpy(reallocate(NULL, wanted, 1), &header, sizeof header);
    struct error *error = read_up_to(descriptor, bytes, &size, wanted);
    if (!error)
        error = saved_parse(profile, bytes, size, first_run);
    free(bytes);
    return error;
}
