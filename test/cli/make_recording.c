/* Writes synthetic recordings into the folder argv[1], as the lines on stdin describe them. Fields
   are separated by tabs:

       process PROGRAM PID PARENT_PID FLAGS
       thread  TID
       call    DEPTH NAME LIBRARY CALLS NS_EACH [RETURN_ADDRESS]
       idle    NS
       note    KIND OBJECT NAME

   A call's parent is the latest call that is one level less deep. With NS_EACH -1 the calls are
   only counted. */
#include "base/memory.h"
#include "base/string_pool.h"
#include "support/synthetic.h"

#include <stdio.h>
#include <string.h>

enum { CAPACITY_BYTES = 1 << 29, MAX_DEPTH = 1 << 17 };

static struct rec_header *header;
static uint32_t processes;
static char *unread;

static const char *text_field(void)
{
    const char *field = strsep(&unread, "\t\n");
    return field ? field : "";
}

static uint64_t number_field(void)
{
    return strtoull(text_field(), NULL, 0);
}

static void finish_process(const char *folder)
{
    if (header)
        synthetic_write(header, folder);
    free(header);
    header = NULL;
}

static void begin_process(void)
{
    const char *program = text_field();
    header = synthetic_new(program, number_field(), CAPACITY_BYTES);
    header->ancestors[0].birth = header->ancestors[0].pid = number_field();
    header->flags |= number_field();
    header->start_unix_ns += processes++;
}

/* The module lists each function once. */
static rec_offset function_named(const char *name, const char *library)
{
    static struct string_pool texts;
    static struct index_map offsets;
    struct index_key key = { (uintptr_t)string_pool_intern(&texts, name),
                             (uintptr_t)string_pool_intern(&texts, library), processes };
    rec_offset offset = index_map_find(&offsets, key);
    if (offset == NO_INDEX)
        offset = index_map_intern(&offsets, key, synthetic_function(header, name, library));
    return offset;
}

static void add_call(void)
{
    static struct v1_context *path[MAX_DEPTH];
    size_t depth = number_field() % MAX_DEPTH;
    const char *name = text_field();
    rec_offset function = function_named(name, text_field());
    uint64_t calls = number_field(), ns = number_field();
    path[depth] =
        synthetic_context(header, depth ? path[depth - 1] : NULL, function, number_field());
    if (ns == UINT64_MAX)
        path[depth]->calls = calls;
    else
        synthetic_calls(header, path[depth], calls, ns);
}

static void add_note(void)
{
    enum rec_note_kind kind = number_field();
    const char *object = text_field();
    synthetic_note(header, kind, *object ? object : NULL, unread ? unread : "");
}

int main(int argc, char **argv)
{
    char *line = NULL;
    size_t capacity;
    while (argc == 2 && getline(&line, &capacity, stdin) > 0) {
        unread = line;
        const char *command = text_field();
        if (strcmp(command, "process") == 0) {
            finish_process(argv[1]);
            begin_process();
        } else if (!header) {
            abort();
        } else if (strcmp(command, "thread") == 0) {
            synthetic_thread(header, number_field());
        } else if (strcmp(command, "call") == 0) {
            add_call();
        } else if (strcmp(command, "note") == 0) {
            add_note();
        } else if (strcmp(command, "idle") == 0) {
            struct v1_thread *thread = synthetic_at(header, header->threads);
            thread->last_ticks += number_field();
        }
    }
    finish_process(argv[1]);
    free(line);
    return argc != 2;
}
