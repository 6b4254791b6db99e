/* What a function does besides computing. The cost of such calls depends on the machine and its
   load, so a quick test run cannot excuse more of them. */
#ifndef AUDITPROF_GATE_EFFECT_H
#define AUDITPROF_GATE_EFFECT_H

enum effect {
    EFFECT_NONE,
    EFFECT_MEMORY,
    EFFECT_STREAM, /* I/O through a buffer */
    EFFECT_LOCK,
    EFFECT_THREAD,  /* starts one */
    EFFECT_PROCESS, /* the same */
    EFFECT_SYSTEM,  /* other I/O, sleeping and the like */
    EFFECT_COUNT,
};

enum effect effect_of(const char *stable_symbol);

#endif
