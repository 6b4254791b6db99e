/* Who made a recorded call. Results live as long as the finder. */
#ifndef AUDITPROF_SYMBOLS_CALL_SITE_H
#define AUDITPROF_SYMBOLS_CALL_SITE_H

#include "symbols/location.h"

enum call_route {
    CALL_DIRECT,    /* the instruction calls the callee */
    CALL_UNCHECKED, /* the code could not be read */
    CALL_INDIRECT,  /* through a pointer: to the callee, or to a function that jumped to it */
    CALL_TAIL,      /* a tail call, and the site is the jump that made it */
    CALL_TAIL_LOST, /* a tail call whose jump is unknown or one of several; `address` is 0 */
};

struct call_site {
    enum call_route route;
    /* Always set, and ready to show once demangled: the innermost function, but for those
       inlined from system headers; or
       "library+0xoffset", the start of a stripped function; or a description in parentheses, such
       as "(tail call from parse)", where no function can be blamed. */
    const char *caller;
    struct binary *binary; /* the caller's */
    /* The instruction's. If the code could not be read, the return address minus 1. */
    uint64_t address;
    const struct location *location; /* never NULL */
    /* The real function that holds the instruction: its label and its start (0 if unknown). */
    const char *holder;
    uint64_t holder_address;
    /* The call instruction that the return address follows, in the binary that was asked about.
       It differs from `address` only for tail calls. */
    uint64_t call_address;
};

/* `return_address` is an ELF address in `binary`, with ARM's Thumb bit. `callee` is the mangled
   name recorded. `from` is the object whose import was called, or NULL for a planned function. */
const struct call_site *call_site_resolve(struct binary *binary, uint64_t return_address,
                                          const char *callee, struct binary *from);

/* For a call known to be a tail call out of `function`, which `binary` defines. */
const struct call_site *call_site_resolve_tail(struct binary *binary, const char *function,
                                               const char *callee);

#endif
