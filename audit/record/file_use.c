#include "record/file_use.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/system.h"
#include "record/descriptors.h"

#include <unistd.h>

/* Of pairs of a context and a file. */
enum { MOST_USES = 1 << 18 };

struct known_use {
    struct trie_node node;
    struct rec_file_use *record;
};

static uint32_t use_count;

/* Returns the length, or -1 if the text cannot be read. What does not fit is cut off. */
static long copy_name(char *buffer, uintptr_t address, uintptr_t sp)
{
    uintptr_t page_mask = startup.page_bytes - 1;
    long length = 0;

    for (bool has_ended = false; !has_ended && length < FILE_NAME_BYTES_AT_MOST - 1;) {
        const char *text = (const char *)(address + length);
        long count = (long)(page_mask + 1 - ((uintptr_t)text & page_mask)), i = 0;
        if (((uintptr_t)text ^ sp) > page_mask && (system_is_sealed() || !system_can_read(text)))
            return -1;
        count = MINIMUM(count, FILE_NAME_BYTES_AT_MOST - 1 - length);
        while (i < count && (buffer[length + i] = text[i]))
            i++;
        length += i;
        has_ended = i < count;
    }
    buffer[length] = '\0';
    return length;
}

/* stat passes its name on to fstatat, and fopen to open. While the outer call is in progress that
   is the same text, which need not be checked and read again. */
static struct file_name *name_passed_on(const struct edge *caller, int folder, uintptr_t address)
{
    return caller->file_use && caller->facts->file == FILE_BY_NAME && folder == AT_FDCWD &&
                   address == caller->fast.factors[caller->facts->file_argument]
               ? caller->file_name
               : NULL;
}

/* With no name, the *at functions are for the descriptor itself. */
static struct file_name *name_at(char *buffer, const struct edge *caller, int folder,
                                 uintptr_t address, uintptr_t sp)
{
    struct file_name *known = name_passed_on(caller, folder, address);

    if (known)
        return known;
    long length = address ? copy_name(buffer, address, sp) : 0;
    if (length <= 0)
        return length || folder == AT_FDCWD ? &file_name_unknown : descriptors_name(folder, buffer);
    return file_name_of(FILE_NAME_OF_PROGRAM,
                        *buffer == '/' ? NULL
                                       : descriptors_name(folder, buffer + FILE_NAME_BYTES_AT_MOST),
                        buffer, length);
}

static struct file_name *name_of_stream(char *buffer, struct edge *edge, uintptr_t stream)
{
    if (!stream || (stream != edge->readable_stream && !descriptors_can_read_stream(stream)))
        return NULL;
    edge->readable_stream = stream;
    int descriptor = descriptors_of_stream(stream);
    return descriptor < 0 ? NULL : descriptors_name(descriptor, buffer);
}

/* NULL if the call is for no file, as with a stream in memory. */
static struct file_name *name_of_call(char *buffer, struct edge *edge, const struct edge *caller)
{
    const uintptr_t *argument = &edge->fast.factors[edge->facts->file_argument];

    switch (edge->facts->file) {
    case FILE_BY_DESCRIPTOR:
        return (int)*argument < 0 ? &file_name_unknown : descriptors_name((int)*argument, buffer);
    case FILE_BY_NAME:
        return name_at(buffer, caller, AT_FDCWD, *argument, edge->context->sp);
    case FILE_BY_FOLDER_AND_NAME:
        return name_at(buffer, caller, (int)argument[0], argument[1], edge->context->sp);
    case FILE_BY_STREAM:
        return name_of_stream(buffer, edge, *argument);
    default:
        return descriptors_name(
            edge->facts->size_kind == REC_SIZE_READ ? STDIN_FILENO : STDOUT_FILENO, buffer);
    }
}

static struct rec_file_use *use_of(struct edge *edge, struct file_name *name, bool is_nested)
{
    struct known_use *known = trie_find(&edge->file_uses, name, is_nested);
    bool is_other = name == &file_name_other;
    enum store_need need = is_other ? STORE_FOLDED : STORE_PATH;

    if (likely(known))
        return known->record;
    rec_offset text =
        is_other || load_relaxed(&use_count) < MOST_USES ? file_name_record(name, need) : 0;
    struct rec_file_use *use = text ? store_allocate(sizeof *use, need) : NULL;
    if (!use || !(known = trie_intern(&edge->file_uses, name, is_nested, sizeof *known)))
        return is_other ? NULL : use_of(edge, &file_name_other, is_nested);
    add_atomically(&use_count, 1);
    use->name = text;
    use->is_nested = is_nested;
    use->next = edge->context->file_uses;
    store_release(&edge->context->file_uses, store_offset(use));
    return known->record = use;
}

void file_use_enter(struct thread *thread, struct edge *edge, const struct edge *caller)
{
    /* A signal handler's stack may have no room for this. */
    if (!thread->file_names)
        thread->file_names = heap_allocate(2 * (size_t)FILE_NAME_BYTES_AT_MOST);
    struct file_name *name =
        thread->file_names ? name_of_call(thread->file_names, edge, caller) : &file_name_other;
    bool is_nested =
        name && caller->file_use && caller->file_use->name == store_recall(&name->record);

    thread->is_disturbed = true;
    edge->file_name = name;
    if ((edge->file_use = name ? use_of(edge, name, is_nested) : NULL))
        add_as_owner(&edge->file_use->calls, 1);
}

void file_use_add_outcome(struct rec_file_use *use, uint64_t bytes, bool has_failed)
{
    add_as_owner(&use->bytes, bytes);
    add_as_owner(&use->errors, has_failed);
    descriptors_forget_again();
}

void file_use_add_times(struct rec_file_use *use, int64_t ticks, int64_t own_ticks,
                        const struct usage *usage)
{
    add_as_owner(&use->total_ticks, ticks);
    add_as_owner(&use->own_ticks, own_ticks);
    add_as_owner(&use->wait_ticks, usage->blocked_ticks + usage->preempted_ticks);
    add_as_owner(&use->timed_calls, 1);
}
