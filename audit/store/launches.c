#include "store/launches.h"

#include "base/system.h"
#include "base/text.h"
#include "base/trie.h"
#include "store/store.h"

#include <time.h>
#include <unistd.h>

struct launched_name {
    struct trie_node node;
    struct store_link record;
};

static rec_offset add_record(const char *path)
{
    rec_offset text = store_text(path, STORE_ESSENTIAL);
    struct rec_launch *launch = text ? store_allocate(sizeof *launch, STORE_ESSENTIAL) : NULL;

    if (!launch)
        return 0;
    launch->path = text;
    push_atomically(&store_header->launches, &launch->next, store_offset(launch));
    return store_offset(launch);
}

static struct rec_launch *record_for(const char *path)
{
    static struct trie_node *names;
    const char *file = text_file_name(path);
    struct launched_name *name =
        trie_intern(&names, NULL, text_hash(file, text_length(file)), sizeof *name);
    rec_offset offset = name ? store_recall(&name->record) : 0;

    if (name && !offset && (offset = add_record(path)))
        store_remember(&name->record, offset);
    return offset ? store_at(offset) : NULL;
}

/* A search along PATH tries many files that cannot be run. */
static bool is_bound_to_fail(const char *path)
{
    long result =
        text_file_name(path) == path ? 0 : SYSTEM_CALL(SYS_faccessat, AT_FDCWD, path, X_OK);
    return result == -ENOENT || result == -ENOTDIR || result == -EACCES;
}

static void add(const char *path, uint32_t pid)
{
    struct rec_launch *launch =
        system_can_read(path) && !is_bound_to_fail(path) ? record_for(path) : NULL;

    if (!launch)
        return;
    store_relaxed(&launch->unix_ns, system_time_ns(CLOCK_REALTIME));
    /* Of one process's attempts at an exec, only the last can have worked. */
    if (__atomic_exchange_n(&launch->pid, pid, __ATOMIC_RELAXED) != pid || !pid)
        add_atomically(&launch->count, 1);
}

void launches_add_exec(const char *path)
{
    add(path, SYSTEM_CALL(SYS_getpid));
}

void launches_add_spawn(const char *path)
{
    add(path, 0);
}
