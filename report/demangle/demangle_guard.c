#include "demangle/demangle_guard.h"

#include "base/memory.h"
#include "demangle/demangle_limits.h"

#include <libiberty/demangle.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

enum { CPU_LIMIT_US = 50000, MAX_TIMEOUTS = 20, LEAST_STACK_BYTES = 8 << 20 };

static struct {
    const char *name;
    int options;
    size_t output_limit;
    volatile enum { JOB_WAITING, JOB_RUNNING, JOB_DEMANGLED, JOB_TIMED_OUT } state;
    size_t output_bytes;
    char output[DEMANGLE_MAX_OUTPUT_BYTES];
} job;

static ucontext_t caller, demangler;
static const struct itimerval timer_on = { .it_value.tv_usec = CPU_LIMIT_US }, timer_off;

static void leave(void)
{
    setitimer(ITIMER_VIRTUAL, &timer_off, NULL);
    setcontext(&caller);
}

/* The demanglers of C++ and Rust keep their state on the stack, so they can be left anywhere. D's
   may be inside malloc, so it is left at its next allocation, and what it holds is lost. */
static void on_timeout(int signal_number)
{
    (void)signal_number;
    job.state = JOB_TIMED_OUT;
    if (!(job.options & DMGL_DLANG))
        leave();
}

/* These three take the place of libiberty's allocator. */
void *xrealloc(void *old, size_t bytes)
{
    if (job.state == JOB_TIMED_OUT)
        leave();
    return reallocate(old, bytes, 1);
}

void *xmalloc(size_t bytes)
{
    return xrealloc(NULL, bytes);
}

void *xcalloc(size_t count, size_t item_bytes)
{
    return allocate(count, item_bytes);
}

static void append(const char *text, size_t bytes, void *unused)
{
    (void)unused;
    bool fits = job.output_bytes + bytes <= job.output_limit;
    if (!fits && job.state == JOB_RUNNING)
        leave();
    if (fits && bytes) /* Rust's demangler passes NULL for an empty name */
        memcpy(job.output + job.output_bytes, text, bytes);
    job.output_bytes += bytes;
}

static bool call_libiberty(void)
{
    if (job.options & DMGL_RUST)
        return rust_demangle_callback(job.name, job.options, append, NULL);
    /* Without this flag it refuses names of over 1,024 bytes, to spare an ordinary stack. */
    if (job.options & DMGL_GNU_V3)
        return cplus_demangle_v3_callback(job.name, job.options | DMGL_NO_RECURSE_LIMIT, append,
                                          NULL);
    char *text = dlang_demangle(job.name, job.options);
    bool fits = text && strlen(text) <= job.output_limit;
    if (fits)
        append(text, strlen(text), NULL);
    free(text);
    return fits;
}

static void run_job(void)
{
    job.state = JOB_RUNNING;
    setitimer(ITIMER_VIRTUAL, &timer_on, NULL);
    if (call_libiberty() && job.state == JOB_RUNNING)
        job.state = JOB_DEMANGLED;
    leave();
}

/* For C++, libiberty puts a table on the stack with 16 bytes for each pair of a template and a
   reference, which comes to under 3 bytes for each pair of the name's bytes. Little is touched. */
static bool reserve_stack(size_t name_bytes)
{
    static stack_t stack;
    size_t bytes = LEAST_STACK_BYTES + 3 * name_bytes * name_bytes;
    if (bytes > stack.ss_size) {
        void *larger = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (larger == MAP_FAILED)
            return false;
        if (stack.ss_sp)
            munmap(stack.ss_sp, stack.ss_size);
        stack = (stack_t){ .ss_sp = larger, .ss_size = bytes };
        getcontext(&demangler);
        demangler.uc_stack = stack;
        sigfillset(&demangler.uc_sigmask);
        sigdelset(&demangler.uc_sigmask, SIGVTALRM);
    }
    return true;
}

static void run_job_on_its_stack(void)
{
    struct sigaction old_action;
    sigaction(SIGVTALRM, &(struct sigaction){ .sa_handler = on_timeout }, &old_action);
    makecontext(&demangler, run_job, 0);
    /* swapcontext would make AddressSanitizer print a warning. */
    getcontext(&caller);
    if (job.state == JOB_WAITING)
        setcontext(&demangler);
    sigaction(SIGVTALRM, &old_action, NULL);
}

/* The guard's system calls take longer than most names do. Only references to earlier parts, and
   expansions of packs, can make a C++ name's tree larger than the name. */
static bool is_surely_quick(const char *name, size_t name_bytes, int options)
{
    enum { MOST_BYTES = 256, MOST_REFERENCES = 12 };
    if (!(options & DMGL_GNU_V3) || name_bytes > MOST_BYTES || strstr(name, "Dp") ||
        strstr(name, "sp"))
        return false;
    size_t references = 0; /* each ends in an underscore */
    for (; (name = strchr(name, '_')); name++)
        references++;
    return references <= MOST_REFERENCES;
}

char *demangle_guarded(const char *name, int options)
{
    static unsigned timeouts;
    size_t name_bytes = strlen(name);
    if (name_bytes > DEMANGLE_MAX_INPUT_BYTES || timeouts >= MAX_TIMEOUTS ||
        !reserve_stack(name_bytes))
        return NULL;
    job.name = name;
    job.options = options;
    job.output_limit = demangle_output_limit(name_bytes);
    job.output_bytes = 0;
    if (!is_surely_quick(name, name_bytes, options))
        run_job_on_its_stack();
    else if (call_libiberty() && job.output_bytes <= job.output_limit)
        job.state = JOB_DEMANGLED;
    timeouts += job.state == JOB_TIMED_OUT;
    bool has_text = job.state == JOB_DEMANGLED && job.output_bytes;
    job.state = JOB_WAITING;
    demangle_spend(name_bytes, job.output_bytes);
    return has_text ? memcpy(allocate(job.output_bytes + 1, 1), job.output, job.output_bytes)
                    : NULL;
}
