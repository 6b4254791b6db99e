#include "record/descriptors.h"

#include "base/heap.h"
#include "base/system.h"
#include "base/text.h"
#include "record/callee.h"
#include "record/process.h"

#include <bits/types/struct_FILE.h>

/* The kernel is asked about a higher descriptor at each call. */
enum { CELLS = 1 << 17 };
/* The flag that fileno tests. */
enum { STREAM_IS_ON_FILE = 0x2000 };

/* By descriptor less AT_FDCWD. A cell holds a name, or 0 at first, or an odd number once forgotten.
   No such number comes twice, so an answer that a change has overtaken is never stored. */
static uintptr_t *cells;
static uintptr_t changes;
static int highest_asked;
static __thread struct {
    int first, last;
    bool is_due;
} changing;

void descriptors_start(void)
{
    cells = heap_allocate(CELLS * sizeof *cells);
    callees_count_by_file = cells;
}

static struct file_name *ask_kernel(int descriptor, char *buffer)
{
    char link[48];
    struct text_builder builder = TEXT_BUILDER(link);

    text_add(&builder, descriptor == AT_FDCWD ? "/proc/thread-self/cwd" : "/proc/thread-self/fd/");
    if (descriptor != AT_FDCWD)
        text_add_number(&builder, (unsigned)descriptor);
    long length = SYSTEM_CALL(SYS_readlinkat, AT_FDCWD, link, buffer, FILE_NAME_BYTES_AT_MOST - 1);
    if (length <= 0)
        return &file_name_unknown;
    buffer[length] = '\0';
    return file_name_of(FILE_NAME_OF_KERNEL, NULL, buffer, length);
}

struct file_name *descriptors_name(int descriptor, char *buffer)
{
    if (descriptor < AT_FDCWD || descriptor >= CELLS + AT_FDCWD)
        return ask_kernel(descriptor, buffer);
    uintptr_t *cell = &cells[descriptor - AT_FDCWD], known = load_acquire(cell);

    if (likely(known && known % 2 == 0))
        return (struct file_name *)known;
    for (int highest = load_relaxed(&highest_asked);
         highest < descriptor && !compare_and_swap(&highest_asked, &highest, descriptor);)
        ;
    struct file_name *name = ask_kernel(descriptor, buffer);
    /* A vfork child shares the cells, but has descriptors of its own. */
    if (name != &file_name_unknown && SYSTEM_CALL(SYS_getpid) == (long)process_id)
        compare_and_swap(cell, &known, (uintptr_t)name);
    return name;
}

int descriptors_of_stream(uintptr_t stream)
{
    const struct _IO_FILE *file = (const struct _IO_FILE *)stream;

    return file->_flags & STREAM_IS_ON_FILE ? MAXIMUM(file->_fileno, -1) : -1;
}

bool descriptors_can_read_stream(uintptr_t stream)
{
    return stream % sizeof(void *) == 0 && system_can_read((const void *)stream) &&
           system_can_read(&((const struct _IO_FILE *)stream)->_fileno);
}

static void forget(int first, int last)
{
    uintptr_t mark = add_atomically(&changes, 2) + 1;

    last = MINIMUM(last, load_acquire(&highest_asked));
    for (int descriptor = MAXIMUM(first, AT_FDCWD); descriptor <= last; descriptor++)
        store_release(&cells[descriptor - AT_FDCWD], mark);
}

void descriptors_forget(int first, int last)
{
    if (!cells)
        return;
    descriptors_forget_again();
    forget(first, last);
    changing.first = first;
    changing.last = last;
    changing.is_due = true;
}

void descriptors_forget_again(void)
{
    if (unlikely(changing.is_due)) {
        changing.is_due = false;
        forget(changing.first, changing.last);
    }
}
