#include "sampler/events.h"

#include "base/memory.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STACK_BYTES = 32 << 10,
    /* Every user may lock the two smallest rings for each processor. */
    TASK_RING_BYTES = 128 << 10,
    SMALLEST_RING_BYTES = 256 << 10,
    USUAL_RING_BYTES = 512 << 10,
    LARGEST_RING_BYTES = 2 << 20,
    ALL_LARGE_RINGS_BYTES = 8 << 20,
    WAKE_BYTES = 4 * STACK_BYTES,
    RECORD_BYTES = 1 << 16,
};

/* The kernel lets descendants inherit an event only if each processor has a ring of its own. Each
   has two, so that a flood of samples cannot crowd out the news of a fork or a mapping. */
struct ring {
    int descriptor;
    bool has_samples;
    size_t bytes;
    struct perf_event_mmap_page *control;
    uint64_t tail;
};

struct events {
    int epoll;
    bool include_kernel;
    size_t page_bytes;
    ARRAY(struct ring) rings;
    uint64_t record[RECORD_BYTES / sizeof(uint64_t)]; /* what the latest event points to */
};

/* Begins a sample, and ends every other record. */
struct origin {
    uint32_t pid, tid;
    uint64_t unix_ns;
};

struct map_record {
    uint32_t pid, tid;
    uint64_t start, bytes, offset;
    union {
        struct {
            uint64_t device, inode, generation;
        };
        struct {
            uint8_t build_id_bytes, reserved[3], build_id[20];
        };
    };
    uint32_t protection, flags;
    char path[];
};

struct task_record {
    uint32_t pid, parent_pid, tid, parent_tid;
};

struct name_record {
    uint32_t pid, tid;
    char name[];
};

/* Gives up what the kernel is too old or too strict for. */
static int open_event(struct perf_event_attr *attributes, pid_t pid, int cpu)
{
    for (;;) {
        long descriptor =
            syscall(SYS_perf_event_open, attributes, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
        if (descriptor < 0 && errno == EACCES && !attributes->exclude_kernel)
            attributes->exclude_kernel = true;
        else if (descriptor < 0 && errno == EINVAL && attributes->build_id)
            attributes->build_id = false;
        else
            return (int)descriptor;
    }
}

static void unmap_rings(struct events *events)
{
    ARRAY_EACH (ring, events->rings) {
        if (ring->control)
            munmap(ring->control, events->page_bytes + ring->bytes);
        ring->control = NULL;
    }
}

static bool map_rings(struct events *events, size_t sample_bytes)
{
    ARRAY_EACH (ring, events->rings) {
        ring->bytes = ring->has_samples ? sample_bytes : TASK_RING_BYTES;
        void *memory = mmap(NULL, events->page_bytes + ring->bytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED, ring->descriptor, 0);
        if (memory == MAP_FAILED) {
            unmap_rings(events);
            return false;
        }
        ring->control = memory;
    }
    return true;
}

static bool map_largest_rings(struct events *events, size_t cpu_count)
{
    size_t bytes = LARGEST_RING_BYTES;
    while (bytes > USUAL_RING_BYTES && cpu_count * bytes > ALL_LARGE_RINGS_BYTES)
        bytes /= 2;
    while (bytes >= SMALLEST_RING_BYTES && !map_rings(events, bytes))
        bytes /= 2;
    return bytes >= SMALLEST_RING_BYTES;
}

/* Those that the command could move to. The kernel leaves out what is offline, or outside the
   container. */
static bool find_usable_cpus(cpu_set_t *usable)
{
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        return false;
    memset(usable, 0xff, sizeof *usable);
    sched_setaffinity(0, sizeof *usable, usable);
    sched_getaffinity(0, sizeof *usable, usable);
    sched_setaffinity(0, sizeof own, &own);
    return true;
}

static bool add_ring(struct events *events, struct perf_event_attr *attributes, pid_t pid, int cpu)
{
    int descriptor = open_event(attributes, pid, cpu);
    if (descriptor >= 0)
        ARRAY_PUSH(events->rings, (struct ring){ .descriptor = descriptor,
                                                 .has_samples = attributes->sample_period });
    return descriptor >= 0;
}

static bool open_rings(struct events *events, pid_t pid, uint64_t period_ns)
{
    struct perf_event_attr samples = {
        .size = sizeof samples,
        .type = PERF_TYPE_SOFTWARE,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
        .sample_id_all = true,
        .use_clockid = true,
        .clockid = CLOCK_REALTIME,
        .disabled = true,
        .enable_on_exec = true,
        .inherit = true,
        .exclude_hv = true,
        .watermark = true,
    }, tasks = samples;
    samples.config = PERF_COUNT_SW_CPU_CLOCK;
    samples.sample_period = period_ns;
    samples.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    samples.sample_regs_user = registers_native()->kernel_mask;
    samples.sample_stack_user = STACK_BYTES;
    samples.wakeup_watermark = WAKE_BYTES;
    tasks.config = PERF_COUNT_SW_DUMMY;
    tasks.exclude_kernel = true;
    tasks.mmap = tasks.mmap2 = tasks.build_id = tasks.comm = tasks.comm_exec = tasks.task = true;
    tasks.wakeup_watermark = TASK_RING_BYTES / 8;

    cpu_set_t cpus;
    if (!find_usable_cpus(&cpus))
        return false;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus) &&
            !(add_ring(events, &samples, pid, cpu) && add_ring(events, &tasks, pid, cpu)))
            return false;
    events->include_kernel = !samples.exclude_kernel;
    return map_largest_rings(events, CPU_COUNT(&cpus));
}

/* A seccomp filter may answer the call by killing the caller, as systemd's do. */
static bool is_safe_to_ask(void)
{
    if (prctl(PR_GET_SECCOMP) <= 0)
        return true;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0);
        _exit(0);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
}

struct events *events_open(pid_t pid, uint64_t period_ns)
{
    if (!registers_native() || !is_safe_to_ask())
        return NULL;
    struct events *events = allocate(1, sizeof *events);
    events->page_bytes = sysconf(_SC_PAGESIZE);
    events->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (events->epoll < 0 || !open_rings(events, pid, period_ns)) {
        events_close(events);
        return NULL;
    }
    ARRAY_EACH (ring, events->rings)
        epoll_ctl(events->epoll, EPOLL_CTL_ADD, ring->descriptor,
                  &(struct epoll_event){ .events = EPOLLIN | EPOLLET });
    return events;
}

void events_close(struct events *events)
{
    unmap_rings(events);
    ARRAY_EACH (ring, events->rings)
        close(ring->descriptor);
    close(events->epoll);
    ARRAY_FREE(events->rings);
    free(events);
}

void events_disable(const struct events *events)
{
    ARRAY_EACH (ring, events->rings)
        ioctl(ring->descriptor, PERF_EVENT_IOC_DISABLE, 0);
}

bool events_include_kernel(const struct events *events)
{
    return events->include_kernel;
}

int events_descriptor(const struct events *events)
{
    return events->epoll;
}

static void copy_out(const struct events *events, const struct ring *ring, size_t offset, void *to,
                     size_t bytes)
{
    const char *data = (const char *)ring->control + events->page_bytes;
    size_t start = (ring->tail + offset) & (ring->bytes - 1);
    size_t first = ring->bytes - start < bytes ? ring->bytes - start : bytes;
    memcpy(to, data + start, first);
    memcpy((char *)to + first, data, bytes - first);
}

struct head {
    struct ring *ring;
    struct perf_event_header header;
    struct origin origin;
};

static struct head earliest_head(const struct events *events)
{
    struct head earliest = { 0 };
    ARRAY_EACH (ring, events->rings) {
        struct head head = { .ring = ring };
        if (__atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE) == ring->tail)
            continue;
        copy_out(events, ring, 0, &head.header, sizeof head.header);
        copy_out(events, ring,
                 head.header.type == PERF_RECORD_SAMPLE ? sizeof head.header
                                                        : head.header.size - sizeof head.origin,
                 &head.origin, sizeof head.origin);
        if (!earliest.ring || head.origin.unix_ns < earliest.origin.unix_ns)
            earliest = head;
    }
    return earliest;
}

/* Most of a sample is room for a deeper stack than it has, which is not worth copying. */
static void read_sample(struct events *events, const struct head *head, struct event_sample *sample)
{
    const struct register_set *set = registers_native();
    uint64_t words[MAX_REGISTERS + 2]; /* the ABI, the registers, and the room for the stack */
    size_t offset = sizeof head->header + sizeof head->origin;
    size_t bytes = (set->count + 2) * sizeof *words;
    *sample = (struct event_sample){ .stack = (const uint8_t *)events->record };
    sample->in_kernel =
        (head->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    if (head->header.size < offset + bytes)
        return;
    copy_out(events, head->ring, offset, words, bytes);
    for (size_t i = 0; i < set->count; i++)
        sample->registers.values[set->numbers ? set->numbers[i] : i] = words[1 + i];
    uint64_t native_abi = sizeof(long) == 8 ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32;
    uint64_t room = words[1 + set->count], used;
    if (words[0] != native_abi || !room)
        return;
    copy_out(events, head->ring, offset + bytes + room, &used, sizeof used);
    sample->stack_bytes = used < STACK_BYTES ? used : STACK_BYTES;
    copy_out(events, head->ring, offset + bytes, events->record, sample->stack_bytes);
}

static struct event_map read_map(const struct map_record *record, unsigned misc)
{
    bool has_build_id = misc & PERF_RECORD_MISC_MMAP_BUILD_ID;
    bool has_file =
        (record->path[0] == '/' && record->path[1] != '/') || strcmp(record->path, "[vdso]") == 0;
    return (struct event_map){ .start = record->start,
                               .bytes = record->bytes,
                               .offset = record->offset,
                               .path = has_file ? record->path : NULL,
                               .build_id = record->build_id,
                               .build_id_bytes = has_build_id ? record->build_id_bytes : 0,
                               .inode = has_build_id ? 0 : record->inode,
                               .protection = record->protection };
}

/* Returns false for a record that is of no use. */
static bool read_event(struct events *events, const struct head *head, struct event *event)
{
    const struct perf_event_header *header = &head->header;
    const void *body = events->record;
    event->pid = head->origin.pid;
    event->tid = head->origin.tid;
    event->unix_ns = head->origin.unix_ns;
    if (header->type != PERF_RECORD_SAMPLE)
        copy_out(events, head->ring, sizeof *header, events->record, header->size - sizeof *header);
    switch (header->type) {
    case PERF_RECORD_SAMPLE:
        event->kind = EVENT_SAMPLE;
        read_sample(events, head, &event->sample);
        return true;
    case PERF_RECORD_MMAP2:
        event->kind = EVENT_MAP;
        event->map = read_map(body, header->misc);
        return true;
    case PERF_RECORD_COMM: {
        const struct name_record *record = body;
        event->kind = header->misc & PERF_RECORD_MISC_COMM_EXEC ? EVENT_EXEC : EVENT_NAME;
        event->tid = record->tid;
        event->name = record->name;
        return true;
    }
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT: {
        const struct task_record *record = body;
        event->kind = header->type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT;
        event->pid = record->pid;
        event->tid = record->tid;
        event->parent_tid = record->parent_tid;
        return true;
    }
    case PERF_RECORD_LOST:
        event->kind = EVENT_LOSS;
        event->lost_samples = events->record[1]; /* after the event's ID */
        return head->ring->has_samples;
    default:
        return false;
    }
}

bool events_next(struct events *events, struct event *event)
{
    /* While one search passes over the rings, a record and a later one may appear on either side
       of it. The second search sees all that came before what the first found. */
    for (struct head head; earliest_head(events).ring && (head = earliest_head(events)).ring;) {
        bool is_useful = read_event(events, &head, event);
        head.ring->tail += head.header.size;
        __atomic_store_n(&head.ring->control->data_tail, head.ring->tail, __ATOMIC_RELEASE);
        if (is_useful)
            return true;
    }
    return false;
}
