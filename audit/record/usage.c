#include "record/usage.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/system.h"
#include "base/text.h"

#include <linux/prctl.h>
#include <sys/resource.h>
#include <time.h>

/* As the kernel lays it out. */
struct resource_usage {
    long times[4], sizes[4];
    unsigned long minor_faults, major_faults;
    long others[6];
    unsigned long blocks, preemptions;
};

enum { NS_PER_US = 1000, LONGEST_ASKING_US = 50, STATUS_BYTES = 1536 };

static bool read_counts(struct kernel_usage *usage)
{
    struct resource_usage counts;

    if (SYSTEM_CALL(SYS_getrusage, RUSAGE_THREAD, &counts))
        return false;
    usage->faults = counts.minor_faults + counts.major_faults;
    usage->blocks = counts.blocks;
    usage->preemptions = counts.preemptions;
    return true;
}

static void read_name(struct thread *thread)
{
    SYSTEM_CALL(SYS_prctl, PR_GET_NAME, thread->record->name);
}

uint64_t usage_start(struct thread *thread)
{
    thread->kernel = (struct kernel_usage){ .cpu_ns = system_time_ns(CLOCK_THREAD_CPUTIME_ID) };
    thread->record->usage_ticks = thread->record->last_ticks;
    if (read_counts(&thread->kernel))
        store_relaxed(&thread->record->flags, REC_THREAD_SPLIT);
    read_name(thread);
    return thread->kernel.cpu_ns;
}

/* Whole microseconds apart, so that a wait of days does not overflow. */
static int64_t scale(int64_t value, int64_t multiplier, int64_t divisor)
{
    return value / divisor * multiplier + value % divisor * multiplier / divisor;
}

/* Under a tracer each reading stops the thread, so that the next call seems to wait, and is read
   again. One slow reading alone is only a preemption. */
static void ration_readings(struct thread *thread, int64_t asking_ticks)
{
    enum { USUAL_US = 5, PARTS_OF_TIME = 8 };
    int64_t steady_ticks = MINIMUM(asking_ticks, thread->asking_ticks);

    thread->asking_ticks = asking_ticks;
    thread->usage_rest_ticks = MAXIMUM(steady_ticks - clock_us(USUAL_US), 0) * PARTS_OF_TIME;
}

struct usage usage_read(struct thread *thread, uint64_t ticks, bool is_exact)
{
    struct rec_thread *record = thread->record;
    struct kernel_usage *before = &thread->kernel, now = *before;
    int64_t passed_ticks = (int64_t)(ticks - record->usage_ticks);

    thread->is_disturbed = true;
    /* A vfork child borrows the thread state, and has counts of its own, which start at zero. */
    if (!read_counts(&now) || now.faults < before->faults || now.blocks < before->blocks)
        return (struct usage){ 0 };
    bool was_blocked = now.blocks != before->blocks;
    int64_t wait_ticks = 0;
    if (is_exact || was_blocked || now.preemptions != before->preemptions) {
        now.cpu_ns = MAXIMUM(system_time_ns(CLOCK_THREAD_CPUTIME_ID), before->cpu_ns);
        /* The call that gave the time is a part of it. */
        uint64_t asked_ticks = ticks;
        ticks = clock_after();
        /* Asking makes the scheduler look at the thread, which is then often preempted. */
        int64_t held_ticks =
            MAXIMUM((int64_t)(ticks - asked_ticks) - clock_us(LONGEST_ASKING_US), 0);
        add_as_owner(&record->held_ticks, held_ticks);
        ration_readings(thread, (int64_t)(ticks - asked_ticks));
        wait_ticks = (int64_t)(ticks - record->usage_ticks) - held_ticks -
                     scale((int64_t)(now.cpu_ns - before->cpu_ns), clock_ticks_per_us, NS_PER_US);
        wait_ticks = MAXIMUM(MINIMUM(wait_ticks, passed_ticks), 0);
        /* With no switch, only a hypervisor can have taken time, and a little is just rounding. */
        if (!was_blocked && now.preemptions == before->preemptions &&
            wait_ticks < passed_ticks / 16)
            wait_ticks = 0;
    } else {
        now.cpu_ns += scale(passed_ticks, NS_PER_US, clock_ticks_per_us);
    }
    struct usage change = { was_blocked ? wait_ticks : 0, was_blocked ? 0 : wait_ticks,
                            (int64_t)(now.faults - before->faults) };
    change.faults -= MINIMUM(change.faults, thread->excused_faults);
    thread->excused_faults = 0;
    add_as_owner(&record->cpu_ns, now.cpu_ns - before->cpu_ns);
    add_as_owner(&record->faults, change.faults);
    store_as_owner(&record->usage_ticks, ticks);
    thread->wait_ticks += wait_ticks;
    /* Threads mostly name themselves as they start. */
    now.readings++;
    if (!(now.readings & (now.readings - 1)) || now.readings % 256 == 0)
        read_name(thread);
    *before = now;
    return change;
}

void usage_read_last(struct thread *thread)
{
    enum { THREAD_CLOCK = 6, CLOCK_ID_SHIFT = 3 };
    struct rec_thread *record = thread->record;
    char path[48], name[RECORDING_NAME_BYTES + 1];
    struct text_builder builder = TEXT_BUILDER(path);
    uint64_t cpu_ns = system_time_ns((int)(~record->tid << CLOCK_ID_SHIFT | THREAD_CLOCK));

    if (!cpu_ns)
        return;
    __atomic_or_fetch(&record->flags, REC_THREAD_LASTED, __ATOMIC_RELAXED);
    store_relaxed(&record->last_cpu_ns,
                  record->cpu_ns + cpu_ns - MINIMUM(thread->kernel.cpu_ns, cpu_ns));
    if (thread == fast.thread) {
        read_name(thread);
        return;
    }
    text_add(&builder, "/proc/self/task/");
    text_add_number(&builder, record->tid);
    text_add(&builder, "/comm");
    long length = system_read_file(path, name, sizeof name);
    if (length > 0) {
        name[length - 1] = '\0'; /* the line's end */
        memcpy(record->name, name, length);
    }
}

uint64_t usage_process_cpu_ns(void)
{
    return system_time_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* getrusage is quicker, but after an exec it gives the peak of the earlier image too. */
static uint64_t peak_kilobytes(void)
{
    struct resource_usage counts;
    char status[STATUS_BYTES];
    const char *digits = NULL;

    if (store_header->flags & REC_FORKED && !SYSTEM_CALL(SYS_getrusage, RUSAGE_THREAD, &counts))
        return counts.sizes[0];
    system_read_file("/proc/self/status", status, sizeof status);
    for (const char *line = status; *line && !digits; line++)
        digits = text_after(line, "VmHWM:");
    while (digits && (*digits == ' ' || *digits == '\t'))
        digits++;
    return digits ? text_take_number(&digits) : 0;
}

uint64_t usage_peak_bytes(void)
{
    uint64_t bytes = peak_kilobytes() << 10;
    uint64_t own_bytes = store_header->used_bytes + heap_used_bytes();
    return bytes - MINIMUM(own_bytes, bytes / 4 * 3);
}
