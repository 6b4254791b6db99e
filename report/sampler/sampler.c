#include "sampler/sampler.h"

#include "base/clock.h"
#include "profile/samples.h"
#include "sampler/recordings.h"
#include "sampler/unwind.h"

enum {
    EVENTS_AT_ONCE = 256,
    /* Later threads of a process share one tree, or a thread for each request would grow it. */
    THREADS_APART = 128,
    /* Past this, new stacks are cut to their innermost frame. */
    MAX_FRAMES = 2 << 20,
    RECENT_SAMPLES = 64,
};

/* A frame of the latest stack. The next one mostly begins with the same. */
struct known_frame {
    struct code code;
    uint32_t thread, parent, sample;
};

struct sampler {
    struct events *events; /* NULL unless sampling */
    uint64_t period_ns;
    struct tasks tasks;
    struct backtrace backtrace;
    ARRAY(struct known_frame) known_frames; /* the outermost first */
    uint32_t recent[RECENT_SAMPLES];        /* innermost frames, by the count of samples */
    struct profile *profile;
    struct index_map objects;     /* by file */
    ARRAY(struct image *) images; /* of each sampled thread */
};

struct sampler *sampler_start(pid_t pid, unsigned hertz)
{
    struct sampler *sampler = allocate(1, sizeof *sampler);
    enum sampling sampling = SAMPLING_OFF;
    if (hertz) {
        sampler->period_ns = NS_PER_SECOND / hertz;
        sampler->events = events_open(pid, sampler->period_ns);
        sampling = !sampler->events                         ? SAMPLING_REFUSED
                   : events_include_kernel(sampler->events) ? SAMPLING_ALL
                                                            : SAMPLING_USER;
    }
    tasks_init(&sampler->tasks);
    sampler->profile = profile_new(DETAIL_THREADS);
    profile_add_run(sampler->profile, 0, &(struct run){ .sampling = sampling });
    return sampler;
}

int sampler_descriptor(const struct sampler *sampler)
{
    return sampler->events ? events_descriptor(sampler->events) : -1;
}

static uint32_t thread_of(struct sampler *sampler, struct task *task)
{
    struct profile *profile = sampler->profile;
    struct image *image = task->image;
    if (task->sampled_thread == NO_INDEX && image->sampled_count <= THREADS_APART) {
        bool is_shared = image->sampled_count++ == THREADS_APART;
        struct sampled_thread thread = {
            .pid = image->pid, .tid = is_shared ? 0 : task->tid, .program = "", .name = ""
        };
        image->shared_thread = samples_add_thread(profile, &thread);
        ARRAY_PUSH(sampler->images, image);
    }
    if (task->sampled_thread == NO_INDEX)
        task->sampled_thread = image->shared_thread;
    struct sampled_thread *thread = &profile->sampled_threads.items[task->sampled_thread];
    if (thread->tid)
        thread->name = string_pool_intern(&profile->strings, task->name);
    return task->sampled_thread;
}

static uint32_t add_place(struct sampler *sampler, enum place_kind kind,
                          const struct code_file *file, uint64_t address)
{
    uint32_t object = index_map_find(&sampler->objects, index_key_of(file));
    if (object == NO_INDEX)
        object = index_map_intern(&sampler->objects, index_key_of(file),
                                  profile_add_object(sampler->profile, file ? file->path : "",
                                                     file ? file->build_id : ""));
    return samples_add_place(sampler->profile,
                             &(struct place){ .kind = kind, .object = object, .address = address });
}

static void add_frame(struct sampler *sampler, struct sample *stack, uint32_t place)
{
    stack->place = place;
    stack->parent = samples_add(sampler->profile, stack);
}

static void add_code_frame(struct sampler *sampler, struct sample *stack, size_t depth,
                           const struct code *code)
{
    if (depth == sampler->known_frames.count)
        ARRAY_PUSH(sampler->known_frames, (struct known_frame){ .thread = NO_INDEX });
    struct known_frame *known = &sampler->known_frames.items[depth];
    if (known->thread != stack->thread || known->parent != stack->parent ||
        known->code.file != code->file || known->code.address != code->address) {
        *known = (struct known_frame){ *code, stack->thread, stack->parent, NO_INDEX };
        stack->place = add_place(sampler, code->file ? PLACE_CODE : PLACE_GENERATED, code->file,
                                 code->address);
        known->sample = samples_add(sampler->profile, stack);
    }
    stack->parent = known->sample;
}

static bool has_role(const struct code *code, enum code_role role)
{
    return code->file && code->file->role == role;
}

static bool is_ours(const struct code *code)
{
    return code->kind == IN_TRAMPOLINE || has_role(code, CODE_MODULE);
}

static bool is_all_in_loader(const struct backtrace *backtrace)
{
    ARRAY_EACH (code, backtrace->frames)
        if (!has_role(code, CODE_LOADER))
            return false;
    return backtrace->is_complete;
}

/* Adds the frames of the backtrace, and leaves the innermost in stack->parent. */
static void add_stack(struct sampler *sampler, struct sample *stack, bool in_kernel)
{
    const struct backtrace *backtrace = &sampler->backtrace;
    const struct code *innermost = backtrace->frames.items;
    const struct code *outermost = innermost + backtrace->frames.count - 1;
    /* Like the kernel's time, the vDSO's goes to the code that asked for it. */
    while (innermost < outermost && has_role(innermost, CODE_VDSO))
        innermost++;
    if (is_ours(innermost)) {
        add_frame(sampler, stack, add_place(sampler, PLACE_PROFILER, NULL, 0));
        return;
    }
    /* During an exec, the registers are still those of the program before. */
    if (is_all_in_loader(backtrace) || (in_kernel && innermost->kind == IN_NOTHING)) {
        add_frame(sampler, stack, add_place(sampler, PLACE_LOADING, innermost->file, 0));
        return;
    }
    bool is_full = sampler->profile->samples.count >= MAX_FRAMES;
    if (is_full || !backtrace->is_complete)
        add_frame(sampler, stack, add_place(sampler, PLACE_UNKNOWN_CALLERS, NULL, 0));
    for (size_t i = is_full ? 1 : outermost - innermost + 1, depth = 0; i-- > 0;)
        if (!is_ours(&innermost[i]))
            add_code_frame(sampler, stack, depth++, &innermost[i]);
}

static void add_sample(struct sampler *sampler, struct task *task, const struct event *event)
{
    struct sample stack = { .thread = thread_of(sampler, task), .parent = NO_INDEX };
    unwind(&task->image->space, &sampler->tasks.files, event, &sampler->backtrace);
    add_stack(sampler, &stack, event->sample.in_kernel);
    sampler->profile->samples.items[stack.parent].cpu_ns += sampler->period_ns;
    sampler->recent[sampler->profile->runs.items[0].sample_count++ % RECENT_SAMPLES] = stack.parent;
}

/* A ring fills up when a busy command keeps the launcher from running. The samples from just before
   stand for those that were lost, or the busiest phases would look the shortest. */
static void make_up_for_loss(struct sampler *sampler, uint64_t lost_samples)
{
    uint64_t count = sampler->profile->runs.items[0].sample_count;
    count = count < RECENT_SAMPLES ? count : RECENT_SAMPLES;
    for (size_t i = 0; i < count; i++)
        sampler->profile->samples.items[sampler->recent[i]].cpu_ns +=
            lost_samples * sampler->period_ns / count;
}

bool sampler_read(struct sampler *sampler)
{
    struct event event;
    for (int i = 0; i < EVENTS_AT_ONCE; i++) {
        if (!sampler->events || !events_next(sampler->events, &event))
            return false;
        struct task *task = tasks_follow(&sampler->tasks, &event);
        if (task && event.kind == EVENT_SAMPLE)
            add_sample(sampler, task, &event);
        else if (event.kind == EVENT_LOSS)
            make_up_for_loss(sampler, event.lost_samples);
    }
    return true;
}

void sampler_stop(struct sampler *sampler)
{
    if (!sampler->events)
        return;
    events_disable(sampler->events);
    while (sampler_read(sampler))
        continue;
    events_close(sampler->events);
    sampler->events = NULL;
}

/* Gives each thread the program and the start by which its process's recording is known. */
static void name_processes(struct sampler *sampler, const struct recordings *recordings)
{
    struct profile *profile = sampler->profile;
    for (size_t i = 0; i < profile->sampled_threads.count; i++) {
        struct sampled_thread *thread = &profile->sampled_threads.items[i];
        const struct image *image = sampler->images.items[i];
        const struct folder_file *file = recordings_find(recordings, image);
        const char *mapped = image->space.program ? image->space.program->path : "";
        thread->program = string_pool_intern(&profile->strings, file ? file->program : mapped);
        thread->start_unix_ns = file ? file->start_unix_ns : image->start_unix_ns;
    }
}

/* The module executes a program again to make room for its thread-local storage, and the loading
   that is then thrown away is our doing. */
static void charge_restarts(struct sampler *sampler)
{
    struct profile *profile = sampler->profile;
    ARRAY_EACH (sample, profile->samples)
        if (sampler->images.items[sample->thread]->was_restarted &&
            profile->places.items[sample->place].kind == PLACE_LOADING)
            sample->place = add_place(sampler, PLACE_PROFILER, NULL, 0);
}

struct profile *sampler_finish(struct sampler *sampler, const char *folder)
{
    struct profile *profile = sampler->profile;
    struct recordings recordings = recordings_open(sampler->tasks.images.count ? folder : NULL);
    name_processes(sampler, &recordings);
    ARRAY_EACH (image, sampler->tasks.images)
        recordings_mark_exit(&recordings, *image);
    recordings_close(&recordings);
    charge_restarts(sampler);
    tasks_free(&sampler->tasks);
    ARRAY_FREE(sampler->backtrace.frames);
    ARRAY_FREE(sampler->known_frames);
    ARRAY_FREE(sampler->images);
    index_map_free(&sampler->objects);
    free(sampler);
    return profile;
}
