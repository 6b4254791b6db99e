#include "call_facts.h"

#include "filter.h"

#define ALLOCATES(place) .size_kind = REC_SIZE_ALLOCATED, .size = SIZE_##place
#define COPIES(place) .size_kind = REC_SIZE_COPIED, .size = SIZE_##place
#define READS(place) .size_kind = REC_SIZE_READ, .size = SIZE_##place
#define WRITES(place) .size_kind = REC_SIZE_WRITTEN, .size = SIZE_##place
#define FAILS(how) .failure = FAILS_##how
#define FOR(place, argument) .file = FILE_BY_##place, .file_argument = ((argument)-1)
#define IDLES(until) .role = ROLE_IDLES, .awaited = AWAITS_##until
#define FOR_STANDARD .file = FILE_STANDARD

static const struct call_facts table[] = {
    { "_Znw[jm]* _Zna[jm]* ", ALLOCATES(ARGUMENT_1), FAILS(WITH_NULL) },
    { "malloc valloc pvalloc ", ALLOCATES(ARGUMENT_1), FAILS(WITH_NULL) },
    { "calloc ", ALLOCATES(ARGUMENT_1_TIMES_2), FAILS(WITH_NULL) },
    { "realloc aligned_alloc memalign ", ALLOCATES(ARGUMENT_2), FAILS(WITH_NULL) },
    { "reallocarray ", ALLOCATES(ARGUMENT_2_TIMES_3), FAILS(WITH_NULL) },
    { "posix_memalign ", ALLOCATES(ARGUMENT_3), FAILS(WITH_CODE) },
    { "mmap mmap64 ", ALLOCATES(ARGUMENT_2), FAILS(WITH_MINUS_ONE) },
    { "mremap ", ALLOCATES(ARGUMENT_3), FAILS(WITH_MINUS_ONE) },

    { "memcpy memmove mempcpy memset bcopy strncpy stpncpy __memcpy_chk __memmove_chk "
      "__mempcpy_chk __memset_chk __strncpy_chk __stpncpy_chk ",
      COPIES(ARGUMENT_3) },
    { "bzero explicit_bzero __explicit_bzero_chk ", COPIES(ARGUMENT_2) },
    { "memcmp bcmp __memcmpeq strncmp strncasecmp memchr memrchr ", .compares = 1 },

    { "read pread pread64 readv preadv preadv64 preadv2 preadv64v2 recv recvfrom recvmsg "
      "getdents64 __read_chk __pread_chk __pread64_chk __recv_chk __recvfrom_chk __read_nocancel ",
      READS(RESULT), FAILS(WITH_MINUS_ONE), FOR(DESCRIPTOR, 1) },
    { "getrandom ", READS(RESULT), FAILS(WITH_MINUS_ONE) },
    { "getline ", READS(RESULT), FOR(STREAM, 3) },
    { "getdelim __getdelim ", READS(RESULT), FOR(STREAM, 4) },
    { "fread fread_unlocked ", READS(RESULT_TIMES_ARGUMENT_2), FAILS(SHORT), FOR(STREAM, 4) },
    { "__fread_chk __fread_unlocked_chk ", READS(RESULT_TIMES_ARGUMENT_3) },
    { "fgets fgets_unlocked ", READS(TEXT_RESULT), FOR(STREAM, 3) },
    { "__fgets_chk __fgets_unlocked_chk ", READS(TEXT_RESULT), FOR(STREAM, 4) },
    { "getc fgetc getc_unlocked fgetc_unlocked _IO_getc ", READS(ONE), FOR(STREAM, 1) },
    { "getchar getchar_unlocked ", READS(ONE), FOR_STANDARD },

    { "write pwrite pwrite64 writev pwritev pwritev64 pwritev2 pwritev64v2 send sendto sendmsg "
      "sendfile sendfile64 __write_nocancel ",
      WRITES(RESULT), FAILS(WITH_MINUS_ONE), FOR(DESCRIPTOR, 1) },
    { "splice copy_file_range ", WRITES(RESULT), FAILS(WITH_MINUS_ONE), FOR(DESCRIPTOR, 3) },
    { "fwrite fwrite_unlocked ", WRITES(RESULT_TIMES_ARGUMENT_2), FAILS(SHORT), FOR(STREAM, 4) },
    { "fputs fputs_unlocked ", WRITES(TEXT_ARGUMENT_1), FAILS(WITH_NEGATIVE_INT), FOR(STREAM, 2) },
    { "puts printf vprintf __printf_chk __vprintf_chk ", WRITES(INT_RESULT),
      FAILS(WITH_NEGATIVE_INT), FOR_STANDARD },
    { "fprintf vfprintf __fprintf_chk __vfprintf_chk ", WRITES(INT_RESULT),
      FAILS(WITH_NEGATIVE_INT), FOR(STREAM, 1) },
    { "dprintf vdprintf __dprintf_chk __vdprintf_chk ", WRITES(INT_RESULT),
      FAILS(WITH_NEGATIVE_INT), FOR(DESCRIPTOR, 1) },
    { "putc fputc putc_unlocked fputc_unlocked _IO_putc ", WRITES(ONE), FAILS(WITH_NEGATIVE_INT),
      FOR(STREAM, 2) },
    { "putchar putchar_unlocked ", WRITES(ONE), FAILS(WITH_NEGATIVE_INT), FOR_STANDARD },

    { "open open64 creat creat64 __open_2 __open64_2 __open_nocancel __open64_nocancel truncate "
      "truncate64 stat stat64 lstat lstat64 statfs statfs64 access euidaccess eaccess unlink "
      "remove rename link mkdir rmdir chdir chmod chown lchown mkfifo statvfs statvfs64 execv "
      "execve execl ",
      FAILS(WITH_NEGATIVE_INT), FOR(NAME, 1) },
    { "__xstat __xstat64 __lxstat __lxstat64 symlink ", FAILS(WITH_NEGATIVE_INT), FOR(NAME, 2) },
    { "openat openat64 __openat_2 __openat64_2 fstatat fstatat64 statx faccessat unlinkat "
      "renameat renameat2 linkat mkdirat fchmodat fchownat utimensat ",
      FAILS(WITH_NEGATIVE_INT), FOR(FOLDER_AND_NAME, 1) },
    { "__fxstatat __fxstatat64 symlinkat ", FAILS(WITH_NEGATIVE_INT), FOR(FOLDER_AND_NAME, 2) },
    { "close __close_nocancel dup dup2 dup3 fcntl fcntl64 ioctl flock fsync fdatasync ftruncate "
      "ftruncate64 fallocate fallocate64 fstat fstat64 fstatfs fstatfs64 fchdir fchmod fchown "
      "bind listen connect shutdown setsockopt getsockopt sendmmsg recvmmsg ",
      FAILS(WITH_NEGATIVE_INT), FOR(DESCRIPTOR, 1) },
    { "__fxstat __fxstat64 ", FAILS(WITH_NEGATIVE_INT), FOR(DESCRIPTOR, 2) },
    { "fclose fflush fflush_unlocked fseek fseeko fseeko64 ", FAILS(WITH_NEGATIVE_INT),
      FOR(STREAM, 1) },
    { "pipe pipe2 mkstemp mkstemp64 mkostemp mkostemp64 closedir socket socketpair epoll_ctl "
      "munmap mprotect madvise mlock mlockall fork kill execvp execlp sem_trywait ",
      FAILS(WITH_NEGATIVE_INT) },
    { "lseek fgetxattr flistxattr ", FAILS(WITH_MINUS_ONE), FOR(DESCRIPTOR, 1) },
#if __SIZEOF_POINTER__ == 8
    { "lseek64 ", FAILS(WITH_MINUS_ONE), FOR(DESCRIPTOR, 1) },
#endif
    { "readlink getxattr lgetxattr listxattr llistxattr ", FAILS(WITH_MINUS_ONE), FOR(NAME, 1) },
    { "readlinkat ", FAILS(WITH_MINUS_ONE), FOR(FOLDER_AND_NAME, 1) },
    { "fopen fopen64 freopen freopen64 opendir realpath __realpath_chk ", FAILS(WITH_NULL),
      FOR(NAME, 1) },
    { "fdopen fdopendir ", FAILS(WITH_NULL), FOR(DESCRIPTOR, 1) },
    { "vfork __vfork ", FAILS(WITH_NEGATIVE_INT), .returns_twice = 1 },
    { "setjmp _setjmp sigsetjmp __sigsetjmp getcontext ", .returns_twice = 1 },
    { "popen tmpfile getcwd ", FAILS(WITH_NULL) },
    { "posix_fallocate posix_fadvise ", FAILS(WITH_CODE), FOR(DESCRIPTOR, 1) },
    { "pthread_create posix_spawn posix_spawnp pthread_mutex_trylock pthread_rwlock_tryrdlock "
      "pthread_rwlock_trywrlock ",
      FAILS(WITH_CODE) },

    { "pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_clocklock pthread_spin_lock "
      "pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_timed??lock "
      "pthread_rwlock_clock??lock ",
      FAILS(WITH_CODE), .role = ROLE_LOCKS },
    { "mtx_lock mtx_timedlock flockfile ", .role = ROLE_LOCKS },

    { "poll ppoll __poll_chk __ppoll_chk select pselect ", FAILS(WITH_NEGATIVE_INT), IDLES(PEERS) },
    { "epoll_wait epoll_pwait epoll_pwait2 ", FAILS(WITH_NEGATIVE_INT), IDLES(EVENTS) },
    { "nanosleep usleep ", FAILS(WITH_NEGATIVE_INT), IDLES(TIME) },
    { "clock_nanosleep ", FAILS(WITH_CODE), IDLES(TIME) },
    { "sleep thrd_sleep ", IDLES(TIME) },
    { "accept accept4 sem_wait sem_timedwait sem_clockwait sigtimedwait sigwaitinfo ",
      FAILS(WITH_NEGATIVE_INT), IDLES(WORK) },
    { "pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait sigwait ", FAILS(WITH_CODE),
      IDLES(WORK) },
    { "pause pthread_barrier_wait cnd_wait cnd_timedwait syscall ", IDLES(WORK) },
    { "wait waitpid waitid wait3 wait4 ", FAILS(WITH_NEGATIVE_INT), IDLES(END) },
    { "pthread_join ", FAILS(WITH_CODE), IDLES(END) },
    { "thrd_join system pclose sigsuspend ", IDLES(END) }, /* shells wait in the last */

    { 0 },
};

enum { KEY_LETTERS = 4, KEYS = 256 }; /* no name above has a wildcard that early */
_Static_assert(sizeof table / sizeof *table <= 64, "a word has a bit for each row");

static unsigned key_of(const char *name)
{
    unsigned key = 0;

    for (int i = 0; i < KEY_LETTERS && name[i] && name[i] != ' '; i++)
        key = key * 31 + (unsigned char)name[i];
    return key % KEYS;
}

/* Each process asks about every function that it calls. Threads that race write the same bits. */
static uint64_t rows_that_may_have(const char *name)
{
    static uint32_t rows[KEYS][2];
    static bool is_filled;

    if (!__atomic_load_n(&is_filled, __ATOMIC_ACQUIRE)) {
        for (unsigned row = 0; table[row].names; row++)
            for (const char *at = table[row].names; *at; at++)
                if (at == table[row].names || at[-1] == ' ')
                    __atomic_fetch_or(&rows[key_of(at)][row / 32], 1U << row % 32,
                                      __ATOMIC_RELAXED);
        __atomic_store_n(&is_filled, true, __ATOMIC_RELEASE);
    }
    return rows[key_of(name)][0] | (uint64_t)rows[key_of(name)][1] << 32;
}

const struct call_facts *call_facts_of(const char *name)
{
    const struct call_facts *facts = table;

    for (uint64_t rows = rows_that_may_have(name); rows; rows >>= 1, facts++)
        if (rows & 1 && filter_words_match(facts->names, name))
            return facts;
    return &table[sizeof table / sizeof *table - 1];
}
