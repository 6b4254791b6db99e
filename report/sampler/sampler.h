/* Samples a command and its descendants through the kernel, and adds up their stacks as they come,
   so that memory follows the number of distinct stacks and not the time. */
#ifndef AUDITPROF_SAMPLER_SAMPLER_H
#define AUDITPROF_SAMPLER_SAMPLER_H

#include "profile/profile.h"

#include <sys/types.h>

/* The default is prime, so that it keeps step with no timer of the program's. */
enum { SAMPLER_DEFAULT_HZ = 997, SAMPLER_MAX_HZ = 20000 };

struct sampler;

/* `pid` is a child that has yet to call exec. With 0 Hz, or if the kernel refuses, the sampler does
   nothing but say so in its result. */
struct sampler *sampler_start(pid_t pid, unsigned hertz);

/* Call sampler_read when this is readable. It is -1 if there is nothing to wait for. */
int sampler_descriptor(const struct sampler *sampler);

/* Takes in a bounded number of events, and returns whether more are waiting. */
bool sampler_read(struct sampler *sampler);

/* Ends the sampling, also of processes that are still running. */
void sampler_stop(struct sampler *sampler);

/* Frees a stopped sampler, and returns a profile of one run with nothing in it but samples.
   `folder` has the recordings of the sampled processes. */
struct profile *sampler_finish(struct sampler *sampler, const char *folder);

#endif
