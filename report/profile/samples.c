#include "profile/samples.h"

enum { FEWEST_USEFUL_SAMPLES = 30, DEEPEST_CALLER = 64 };

static struct index_key place_key(const struct place *place, uint32_t depth)
{
    return (struct index_key){ place->address, index_pair(place->kind, place->object), depth };
}

uint32_t samples_add_place(struct profile *profile, const struct place *place)
{
    uint32_t index = index_map_intern(&profile->place_map, place_key(place, place->depth),
                                      profile->places.count);
    if (index == profile->places.count)
        ARRAY_PUSH(profile->places, (struct place){ .kind = place->kind,
                                                    .object = place->object,
                                                    .depth = place->depth,
                                                    .address = place->address });
    struct place *known = &profile->places.items[index];
    if (place->source.mangled && !known->source.mangled) {
        known->entry = place->entry;
        known->source = profile_copy_source(profile, &place->source);
    }
    return index;
}

uint32_t samples_add_thread(struct profile *profile, const struct sampled_thread *thread)
{
    struct sampled_thread added = *thread;
    added.program = string_pool_intern(&profile->strings, thread->program);
    added.name = string_pool_intern(&profile->strings, thread->name);
    uint32_t index = profile->sampled_threads.count;
    if (profile->detail != DETAIL_THREADS) {
        added = (struct sampled_thread){ .run = added.run,
                                         .program = added.program,
                                         .name = string_pool_intern(&profile->strings, "") };
        struct index_key key = { .a = (uintptr_t)added.program, .c = added.run };
        index = index_map_intern(&profile->sampled_thread_map, key, index);
    }
    if (index == profile->sampled_threads.count)
        ARRAY_PUSH(profile->sampled_threads, added);
    return index;
}

uint32_t samples_add(struct profile *profile, const struct sample *sample)
{
    struct index_key key = { sample->thread, sample->parent, sample->place };
    uint32_t index = index_map_intern(&profile->sample_map, key, profile->samples.count);
    if (index == profile->samples.count)
        ARRAY_PUSH(profile->samples,
                   (struct sample){ sample->thread, sample->parent, sample->place, 0 });
    uint64_t *cpu_ns = &profile->samples.items[index].cpu_ns;
    *cpu_ns = saturating_sum(*cpu_ns, sample->cpu_ns);
    return index;
}

static struct index_key caller_key(const struct caller *caller)
{
    return (struct index_key){ caller->context, caller->inner, caller->place };
}

uint32_t samples_add_caller(struct profile *profile, const struct caller *caller)
{
    uint32_t index =
        index_map_intern(&profile->caller_map, caller_key(caller), profile->callers.count);
    if (index == profile->callers.count)
        ARRAY_PUSH(profile->callers,
                   (struct caller){ caller->context, caller->inner, caller->place, 0, 0 });
    struct caller *sum = &profile->callers.items[index];
    sum->call_parts = saturating_sum(sum->call_parts, caller->call_parts);
    sum->bytes = saturating_sum(sum->bytes, caller->bytes);
    return index;
}

bool samples_caller_fits(const struct profile *profile, const struct caller *caller)
{
    size_t depth = 0;
    for (uint32_t i = caller->inner; i != NO_INDEX; i = profile->callers.items[i].inner)
        if (profile->callers.items[i].context != caller->context || ++depth == DEEPEST_CALLER)
            return false;
    return true;
}

const struct place *samples_inlined_at(const struct profile *profile, const struct place *place)
{
    uint32_t index = index_map_find(&profile->place_map, place_key(place, place->depth + 1));
    return index == NO_INDEX ? NULL : &profile->places.items[index];
}

void samples_merge(struct profile *profile, const struct profile *other, uint32_t first_run,
                   const uint32_t *objects)
{
    uint32_t *places = allocate(other->places.count, sizeof *places);
    uint32_t *threads = allocate(other->sampled_threads.count, sizeof *threads);
    uint32_t *samples = allocate(other->samples.count, sizeof *samples);
    for (size_t i = 0; i < other->places.count; i++) {
        struct place place = other->places.items[i];
        place.object = objects[place.object];
        places[i] = samples_add_place(profile, &place);
    }
    for (size_t i = 0; i < other->sampled_threads.count; i++) {
        struct sampled_thread thread = other->sampled_threads.items[i];
        thread.run += first_run;
        threads[i] = samples_add_thread(profile, &thread);
    }
    for (size_t i = 0; i < other->samples.count; i++) {
        struct sample sample = other->samples.items[i];
        sample.thread = threads[sample.thread];
        sample.place = places[sample.place];
        if (sample.parent != NO_INDEX)
            sample.parent = samples[sample.parent];
        samples[i] = samples_add(profile, &sample);
    }
    free(samples);
    free(threads);
    free(places);
}

static struct caller translate_caller(const struct profile *profile, const struct profile *other,
                                      struct caller caller, const uint32_t *objects,
                                      const uint32_t *contexts, const uint32_t *callers)
{
    struct place place = other->places.items[caller.place];
    place.object = objects[place.object];
    caller.place = index_map_find(&profile->place_map, place_key(&place, place.depth));
    caller.context = contexts[caller.context];
    caller.inner = caller.inner == NO_INDEX ? NO_INDEX : callers[caller.inner];
    return caller;
}

uint32_t *samples_merge_callers(struct profile *profile, const struct profile *other,
                                const uint32_t *objects, const uint32_t *contexts)
{
    uint32_t *callers = allocate(other->callers.count, sizeof *callers);
    for (size_t i = 0; i < other->callers.count; i++) {
        struct caller caller =
            translate_caller(profile, other, other->callers.items[i], objects, contexts, callers);
        callers[i] = samples_add_caller(profile, &caller);
    }
    return callers;
}

void samples_subtract_callers(struct profile *profile, const struct profile *earlier,
                              const uint32_t *objects, const uint32_t *contexts)
{
    uint32_t *callers = allocate(earlier->callers.count, sizeof *callers);
    for (size_t i = 0; i < earlier->callers.count; i++) {
        struct caller before = translate_caller(profile, earlier, earlier->callers.items[i],
                                                objects, contexts, callers);
        callers[i] = index_map_find(&profile->caller_map, caller_key(&before));
        if (callers[i] == NO_INDEX)
            continue;
        struct caller *now = &profile->callers.items[callers[i]];
        now->call_parts = saturating_difference(now->call_parts, before.call_parts);
        now->bytes = saturating_difference(now->bytes, before.bytes);
    }
    free(callers);
}

uint64_t *samples_place_times(const struct profile *profile)
{
    uint64_t *times = allocate(profile->places.count, sizeof *times);
    ARRAY_EACH (sample, profile->samples)
        times[sample->place] = saturating_sum(times[sample->place], sample->cpu_ns);
    return times;
}

uint32_t samples_find_place(const struct profile *profile, uint32_t object, uint64_t address)
{
    struct place place = { .kind = PLACE_CODE, .object = object, .address = address };
    return index_map_find(&profile->place_map, place_key(&place, 0));
}

uint64_t samples_count(const struct profile *profile)
{
    uint64_t count = 0;
    ARRAY_EACH (run, profile->runs)
        count = saturating_sum(count, run->sample_count);
    return count;
}

bool samples_suffice(const struct profile *profile)
{
    return samples_count(profile) >= FEWEST_USEFUL_SAMPLES;
}
