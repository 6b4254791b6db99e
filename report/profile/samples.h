/* The part of a profile that comes from sampled stacks. Views do not read it as it is, but
   through cpu/cpu_profile.h and cpu/allocations.h. */
#ifndef AUDITPROF_PROFILE_SAMPLES_H
#define AUDITPROF_PROFILE_SAMPLES_H

#include "profile/profile.h"

/* Each of these adds an item or merges it into an equal one, and returns its index. They copy the
   texts. A place that was not resolved takes the source of one that is. */
uint32_t samples_add_place(struct profile *profile, const struct place *place);
uint32_t samples_add_thread(struct profile *profile, const struct sampled_thread *thread);
uint32_t samples_add(struct profile *profile, const struct sample *sample);
uint32_t samples_add_caller(struct profile *profile, const struct caller *caller);

/* For readers: whether it belongs with its inner frame, and its stack is not absurdly deep. */
bool samples_caller_fits(const struct profile *profile, const struct caller *caller);

/* The place that this one's function was inlined at, or NULL. */
const struct place *samples_inlined_at(const struct profile *profile, const struct place *place);

/* `objects` gives the index in `profile` of each object of `other`. */
void samples_merge(struct profile *profile, const struct profile *other, uint32_t first_run,
                   const uint32_t *objects);

/* After that. Returns the index in `profile` of each caller of `other`, to be freed. */
uint32_t *samples_merge_callers(struct profile *profile, const struct profile *other,
                                const uint32_t *objects, const uint32_t *contexts);
void samples_subtract_callers(struct profile *profile, const struct profile *earlier,
                              const uint32_t *objects, const uint32_t *contexts);

/* For each place, the time of the samples that hit that very instruction. To be freed. */
uint64_t *samples_place_times(const struct profile *profile);

/* The place of an instruction, or NO_INDEX if it is on no stack. */
uint32_t samples_find_place(const struct profile *profile, uint32_t object, uint64_t address);

uint64_t samples_count(const struct profile *profile);

/* Whether there are enough to draw a picture from. In a shorter run, one sample would outweigh all
   that the recorder measured. */
bool samples_suffice(const struct profile *profile);

#endif
