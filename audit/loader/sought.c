#include "loader/sought.h"

#include "base/heap.h"
#include "base/text.h"
#include "common/filter.h"
#include "loader/settings.h"
#include "record/object.h"

/* The members of :memory, :io and :locks, and the ways to sleep, poll and start processes, that
   glibc or its loader calls without a PLT. Every route to the others starts at an import. A second
   name for the same code comes after the first; `a=b` counts a as b. */
static char called_by_glibc[] =
    "malloc calloc realloc free mmap mmap64 munmap mremap mprotect madvise brk sbrk "

    "open open64 openat openat64 close read write pread pread64 pwrite pwrite64 readv writev "
    "preadv preadv64 pwritev pwritev64 lseek lseek64 fsync fdatasync ftruncate ftruncate64 dup "
    "dup2 "
    "dup3 pipe pipe2 fcntl fcntl64 ioctl stat stat64 fstat fstat64 lstat lstat64 fstatat fstatat64 "
    "statfs statfs64 fstatfs fstatfs64 access faccessat readlink readlinkat realpath unlink link "
    "renameat mkdir rmdir chdir fchdir opendir fdopendir readdir readdir64 getdents64 closedir "
    "__xstat __fxstat __lxstat __fxstatat __read_chk "
    "__open_nocancel=open __open64_nocancel=open __close_nocancel=close __read_nocancel=read "
    "__write_nocancel=write __pread64_nocancel=pread "

    "fopen fopen64 fdopen tmpfile64 fclose fread fread_unlocked fwrite fflush fflush_unlocked "
    "fseek "
    "fseeko fseeko64 ftell ftello ftello64 fgetpos fgetpos64 fsetpos fsetpos64 rewind fileno "
    "setvbuf "
    "fgets_unlocked __fgets_unlocked_chk getline getdelim ungetc fputs perror putwc_unlocked "
    "fputws_unlocked __uflow __overflow __underflow fprintf __fprintf_chk dprintf vfscanf "

    "socket connect accept send sendto sendmsg sendmmsg recv recvfrom recvmsg poll ppoll select "
    "epoll_pwait "

#if __WORDSIZE == 32
    "__fcntl_time64 __ioctl_time64 __stat64_time64 __fstat64_time64 __lstat64_time64 "
    "__fstatat64_time64 __ppoll64 __select64 __pselect64 __sendmsg64 __sendmmsg64 "
    "__pthread_cond_timedwait64 __pthread_mutex_clocklock64 __pthread_mutex_timedlock64 "
#endif

    "pthread_mutex_init pthread_mutex_destroy pthread_mutex_lock pthread_mutex_trylock "
    "pthread_mutex_timedlock pthread_mutex_unlock pthread_rwlock_init pthread_rwlock_rdlock "
    "pthread_rwlock_wrlock pthread_rwlock_unlock pthread_cond_init pthread_cond_destroy "
    "pthread_cond_wait pthread_cond_timedwait pthread_cond_signal pthread_cond_broadcast "
    "pthread_barrier_init pthread_barrier_wait pthread_once flockfile funlockfile "

    "sleep usleep nanosleep clock_nanosleep fork posix_spawn execve execlp execvpe wait4 waitid "
    "waitpid ";

static void add(struct sought_list *list, const char *symbol, const char *name)
{
    if (list->items)
        list->items[list->count++] = (struct sought){ symbol, name, object_name_hash(symbol) };
}

struct sought_list sought_in_glibc(void)
{
    static struct sought_list list;
    size_t words = 0;

    if (list.items)
        return list;
    for (const char *at = called_by_glibc; *at; at++)
        words += *at == ' ';
    list.items = heap_allocate(words * sizeof *list.items);
    char *symbol = called_by_glibc, *name = symbol;
    for (char *at = symbol; list.items && *at; at++) {
        char separator = *at;
        if (separator != '=' && separator != ' ')
            continue;
        *at = '\0';
        if (separator == ' ') {
            add(&list, symbol, name);
            symbol = at + 1;
        }
        name = at + 1;
    }
    return list;
}

static size_t item_count(const char *filter)
{
    size_t count = 0;

    for (size_t length; filter && (length = filter_next_item(&filter)); filter += length)
        count++;
    return count;
}

static void add_exact_names(struct sought_list *list, const char *filter)
{
    for (size_t length; filter && (length = filter_next_item(&filter)); filter += length) {
        size_t name_length = filter_exact_name(filter, length);
        char *name = name_length ? heap_allocate(name_length + 1) : NULL;
        if (name)
            add(list, memcpy(name, filter, name_length), name);
    }
}

struct sought_list sought_by_name(void)
{
    static struct sought_list list;
    const struct object *program = object_program();
    /* Without PIE it lends its PLT entry as a function's address, so no slot shows the real one. */
    struct relocations lent =
        program->image.bias ? (struct relocations){ 0 } : program->slot_relocations;
    const char *include = settings.recording.include;

    if (list.items)
        return list;
    size_t most = item_count(include) + item_count(settings.every_route) + relocations_count(lent);
    list.items = heap_allocate((most + 1) * sizeof *list.items);
    add_exact_names(&list, include);
    add_exact_names(&list, settings.every_route);
    FOR_EACH_RELOCATION (relocation, lent) {
        const ElfW(Sym) *symbol = &program->symbols[RELOCATION_SYMBOL(relocation)];
        if (symbol->st_shndx == SHN_UNDEF && symbol->st_value)
            add(&list, program->strings + symbol->st_name, program->strings + symbol->st_name);
    }
    return list;
}
