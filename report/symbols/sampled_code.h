/* Names an instruction that the sampler saw. Results live as long as the finder. */
#ifndef AUDITPROF_SYMBOLS_SAMPLED_CODE_H
#define AUDITPROF_SYMBOLS_SAMPLED_CODE_H

#include "symbols/location.h"

/* The innermost function at `address`. It always has a name, which is
   "library+0xoffset" in stripped code. `*entry` becomes the start of the function that really holds
   it, or 0. */
struct location sampled_code_at(struct binary *binary, uint64_t address, uint64_t *entry);

#endif
