#include "call_facts.h"

#include "filter.h"

#define ALLOCATES(place) .size_kind = REC_SIZE_ALLOCATED, .size = SIZE_##place
#define COPIES(place) .size_kind = REC_SIZE_COPIED, .size = SIZE_##place
#define READS(place) .size_kind = REC_SIZE_READ, .size = SIZE_##place
#define WRITES(place) .size_kind = REC_SIZE_WRITTEN, .size = SIZE_##place
#define FAILS(how) .failure = FAILS_##how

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

    { "read pread pread64 readv preadv preadv64 preadv2 preadv64v2 recv recvfrom recvmsg getrandom "
      "getdents64 __read_chk __pread_chk __pread64_chk __recv_chk __recvfrom_chk __read_nocancel ",
      READS(RESULT), FAILS(WITH_MINUS_ONE) },
    { "getline getdelim __getdelim ", READS(RESULT) },
    { "fread fread_unlocked ", READS(RESULT_TIMES_ARGUMENT_2), FAILS(SHORT) },
    { "__fread_chk __fread_unlocked_chk ", READS(RESULT_TIMES_ARGUMENT_3) },
    { "fgets fgets_unlocked __fgets_chk __fgets_unlocked_chk ", READS(TEXT_RESULT) },
    { "getc fgetc getchar getc_unlocked fgetc_unlocked getchar_unlocked _IO_getc ", READS(ONE) },

    { "write pwrite pwrite64 writev pwritev pwritev64 pwritev2 pwritev64v2 send sendto sendmsg "
      "sendfile sendfile64 splice copy_file_range __write_nocancel ",
      WRITES(RESULT), FAILS(WITH_MINUS_ONE) },
    { "fwrite fwrite_unlocked ", WRITES(RESULT_TIMES_ARGUMENT_2), FAILS(SHORT) },
    { "fputs fputs_unlocked ", WRITES(TEXT_ARGUMENT_1), FAILS(WITH_NEGATIVE_INT) },
    { "puts printf fprintf dprintf vprintf vfprintf vdprintf __printf_chk __fprintf_chk "
      "__dprintf_chk __vprintf_chk __vfprintf_chk __vdprintf_chk ",
      WRITES(INT_RESULT), FAILS(WITH_NEGATIVE_INT) },
    { "putc fputc putchar putc_unlocked fputc_unlocked putchar_unlocked _IO_putc ", WRITES(ONE),
      FAILS(WITH_NEGATIVE_INT) },

    { "open open64 openat openat64 creat creat64 __open_2 __open64_2 __openat_2 __openat64_2 "
      "__open_nocancel __open64_nocancel close __close_nocancel dup dup2 dup3 pipe pipe2 fcntl "
      "fcntl64 ioctl flock fsync fdatasync truncate truncate64 ftruncate ftruncate64 fallocate "
      "fallocate64 stat stat64 lstat lstat64 fstat fstat64 fstatat fstatat64 statx __xstat "
      "__xstat64 __lxstat __lxstat64 __fxstat __fxstat64 __fxstatat __fxstatat64 statfs statfs64 "
      "fstatfs fstatfs64 access faccessat euidaccess eaccess unlink unlinkat remove rename "
      "renameat renameat2 link linkat symlink symlinkat mkdir mkdirat rmdir chdir chmod fchmod "
      "chown fchown mkstemp mkstemp64 mkostemp mkostemp64 fclose fflush fflush_unlocked fseek "
      "fseeko fseeko64 closedir socket socketpair bind listen connect shutdown setsockopt "
      "epoll_ctl munmap mprotect madvise mlock mlockall fork vfork kill execv execve execvp execl "
      "execlp sem_trywait ",
      FAILS(WITH_NEGATIVE_INT) },
    { "lseek readlink readlinkat ", FAILS(WITH_MINUS_ONE) },
    { "fopen fopen64 fdopen freopen freopen64 popen tmpfile opendir fdopendir realpath "
      "__realpath_chk getcwd ",
      FAILS(WITH_NULL) },
    { "pthread_create posix_spawn posix_spawnp posix_fallocate posix_fadvise "
      "pthread_mutex_trylock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock ",
      FAILS(WITH_CODE) },

    { "pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_clocklock pthread_spin_lock "
      "pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_timed??lock "
      "pthread_rwlock_clock??lock ",
      FAILS(WITH_CODE), .role = ROLE_LOCKS },
    { "mtx_lock mtx_timedlock flockfile ", .role = ROLE_LOCKS },

    { "poll ppoll __poll_chk __ppoll_chk select pselect epoll_wait epoll_pwait epoll_pwait2 accept "
      "accept4 nanosleep usleep wait waitpid waitid wait3 wait4 sem_wait sem_timedwait "
      "sem_clockwait sigtimedwait sigwaitinfo ",
      FAILS(WITH_NEGATIVE_INT), .role = ROLE_IDLES },
    { "pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait pthread_join "
      "clock_nanosleep sigwait ",
      FAILS(WITH_CODE), .role = ROLE_IDLES },
    { "sleep pause sigsuspend pthread_barrier_wait cnd_wait cnd_timedwait thrd_join thrd_sleep "
      "system pclose syscall ",
      .role = ROLE_IDLES },

    { 0 },
};

const struct call_facts *call_facts_of(const char *name)
{
    const struct call_facts *facts = table;

    while (facts->names && !filter_words_match(facts->names, name))
        facts++;
    return facts;
}
