#include "support/synthetic.h"

#include "base/memory.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void *synthetic_at(struct rec_header *header, rec_offset offset)
{
    return (char *)header + offset;
}

rec_offset synthetic_allocate(struct rec_header *header, size_t bytes)
{
    rec_offset offset = header->used_bytes;
    header->used_bytes += (bytes + 7) / 8 * 8;
    if (header->used_bytes > header->reserved_bytes)
        abort();
    return offset;
}

rec_offset synthetic_text(struct rec_header *header, const char *text)
{
    rec_offset offset = synthetic_allocate(header, strlen(text) + 1);
    memcpy(synthetic_at(header, offset), text, strlen(text) + 1);
    return offset;
}

/* Every listed record but a context begins with its `next`. */
static void *push(struct rec_header *header, rec_offset *list, size_t bytes)
{
    rec_offset offset = synthetic_allocate(header, bytes);
    rec_offset *next = synthetic_at(header, offset);
    *next = *list;
    *list = offset;
    return next;
}

struct rec_header *synthetic_new(const char *program, uint32_t pid, size_t capacity_bytes)
{
    struct rec_header *header = allocate(capacity_bytes, 1);
    *header = (struct rec_header){
        .version = 1,
        .flags = REC_EXITED,
        .machine = EM_X86_64,
        .used_bytes = sizeof *header,
        .reserved_bytes = capacity_bytes,
        .process = { .birth = pid, .pid = pid },
        .rate_to = { { 1000000, 1000000 } },
        .start_unix_ns = UINT64_C(1700000000000000000),
        .clock_step_ticks = 1,
    };
    memcpy(header->magic, RECORDING_MAGIC, sizeof header->magic);
    header->program = synthetic_text(header, program);
    synthetic_object(header, program);
    synthetic_thread(header, pid);
    return header;
}

struct v1_thread *synthetic_thread(struct rec_header *header, uint32_t tid)
{
    struct v1_thread *thread = push(header, &header->threads, sizeof *thread);
    thread->pid = header->process.pid;
    thread->tid = tid;
    thread->thread_count = 1;
    return thread;
}

rec_offset synthetic_object(struct rec_header *header, const char *path)
{
    struct rec_object *object;
    for (rec_offset offset = header->objects; offset; offset = object->next) {
        object = synthetic_at(header, offset);
        if (strcmp(synthetic_at(header, object->path), path) == 0)
            return offset;
    }
    object = push(header, &header->objects, sizeof *object);
    object->path = synthetic_text(header, path);
    return header->objects;
}

rec_offset synthetic_function(struct rec_header *header, const char *name, const char *library)
{
    struct rec_function *function = push(header, &header->functions, sizeof *function);
    function->name = synthetic_text(header, name);
    function->object = synthetic_object(header, library);
    return header->functions;
}

struct v1_context *synthetic_context(struct rec_header *header, const struct v1_context *parent,
                                     rec_offset function, uint64_t return_address)
{
    struct v1_thread *thread = synthetic_at(header, header->threads);
    rec_offset program = synthetic_object(header, synthetic_at(header, header->program));
    rec_offset offset = synthetic_allocate(header, sizeof(struct v1_context));
    struct v1_context *context = synthetic_at(header, offset);
    *context = (struct v1_context){
        .min_ticks = UINT64_MAX,
        .return_address = return_address,
        .next = thread->contexts,
        .parent = parent ? (const char *)parent - (const char *)header : 0,
        .function = function,
        .site_object = program,
        .from_object = program,
    };
    thread->contexts = offset;
    return context;
}

void synthetic_calls(struct rec_header *header, struct v1_context *context, uint32_t calls,
                     uint64_t ticks)
{
    context->calls += calls;
    context->timed_calls += calls;
    context->returned_ticks += calls * ticks;
    if (ticks < context->min_ticks)
        context->min_ticks = ticks;
    if (ticks > context->max_ticks)
        context->max_ticks = ticks;
    struct rec_histogram_row *row = push(header, &context->rows, sizeof *row);
    row->row = histogram_bucket(ticks) / HISTOGRAM_ROW_BUCKETS;
    row->counts[histogram_bucket(ticks) % HISTOGRAM_ROW_BUCKETS] = calls;

    struct v1_context *parent = synthetic_at(header, context->parent);
    struct v1_thread *thread = synthetic_at(header, header->threads);
    if (context->parent)
        parent->nested_ticks += calls * ticks;
    else
        thread->last_ticks += calls * ticks;
}

void synthetic_note(struct rec_header *header, enum rec_note_kind kind, const char *object,
                    const char *names)
{
    struct rec_note *note = push(header, &header->notes, sizeof *note);
    note->kind = kind;
    note->object = object ? synthetic_object(header, object) : 0;
    note->names = synthetic_text(header, names);
}

void synthetic_write(const struct rec_header *header, const char *folder)
{
    char *path = format_text("%s/%" PRIu32 "-%" PRIu64 RECORDING_SUFFIX, folder,
                             header->process.pid, header->start_unix_ns);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(header, header->used_bytes, 1, file) != 1 || fclose(file) != 0)
        abort();
    free(path);
}
