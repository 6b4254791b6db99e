/* A recording is read in place, by its links: a copy could hold a link but not yet its record. */
#include "base/clock.h"
#include "files/liveness.h"
#include "files/recording.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    char *start;
    size_t bytes;
    volatile sig_atomic_t failed;
} mapping;

/* Past the end of a file that shrank, the parser reads on in zeros. */
static void replace_mapping(int number, siginfo_t *info, void *context)
{
    (void)context;
    mapping.failed = true;
    if ((uintptr_t)info->si_addr - (uintptr_t)mapping.start >= mapping.bytes ||
        mmap(mapping.start, mapping.bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
             0) == MAP_FAILED)
        signal(number, SIG_DFL);
}

/* With room for the file to grow while it is read. */
static bool map_file(int descriptor, uint64_t file_bytes)
{
    const uint64_t most_bytes = (uint64_t)RECORDING_MAX_MB << 20, spare_bytes = 64 << 20;
    uint64_t bytes = 2 * file_bytes + spare_bytes;
    mapping.bytes = bytes < most_bytes ? bytes : most_bytes;
    mapping.start = mmap(NULL, mapping.bytes, PROT_READ, MAP_SHARED, descriptor, 0);
    mapping.failed = false;
    return mapping.start != MAP_FAILED;
}

static struct error *check_file(int descriptor, struct rec_header *header, struct stat *status)
{
    /* In this order, since the file grows before used_bytes does. */
    *header = (struct rec_header){ 0 };
    if (pread(descriptor, header, sizeof *header, 0) < 0 || fstat(descriptor, status) != 0)
        return error_from_errno("cannot read it");
    return recording_check(header, status->st_size);
}

struct error *recording_read_file(int descriptor, struct recording *recording,
                                  struct profile *profile, uint32_t run)
{
    struct rec_header header;
    struct stat status = { 0 };
    TRY(check_file(descriptor, &header, &status));
    if (!map_file(descriptor, status.st_size))
        return error_from_errno("cannot map it");
    *recording = (struct recording){
        .bytes = mapping.start,
        .size = mapping.bytes,
        .follows_exec = recording->follows_exec,
        .now_ns = liveness_of_recording(&header, descriptor)
                      ? liveness_process_clock(&header, clock_now_ns())
                      : 0,
        .thread_is_alive = liveness_of_threads(&header),
    };

    struct sigaction previous, guard = { .sa_sigaction = replace_mapping, .sa_flags = SA_SIGINFO };
    sigaction(SIGBUS, &guard, &previous);
    /* A fault while the signal is blocked would kill the process. */
    sigset_t bus_only, previous_mask;
    sigemptyset(&bus_only);
    sigaddset(&bus_only, SIGBUS);
    sigprocmask(SIG_UNBLOCK, &bus_only, &previous_mask);
    struct error *error = recording_parse(recording, profile, run);
    sigprocmask(SIG_SETMASK, &previous_mask, NULL);
    sigaction(SIGBUS, &previous, NULL);
    munmap(mapping.start, mapping.bytes);

    /* A cut within a page gives zeros and no signal. */
    if (mapping.failed || fstat(descriptor, &status) != 0 ||
        (uint64_t)status.st_size < header.used_bytes) {
        error_free(error);
        return error_new("the recording was truncated while it was read; record it again");
    }
    return error;
}
