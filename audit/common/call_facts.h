/* What is known of library functions by name: where their size and their file are, how they fail,
   and what they wait for. Signal-safe. */
#ifndef AUDITPROF_COMMON_CALL_FACTS_H
#define AUDITPROF_COMMON_CALL_FACTS_H

#include "recording.h"

#include <stdbool.h>

/* Arguments count from 1. */
enum size_place {
    SIZE_NOWHERE,
    SIZE_ARGUMENT_1,
    SIZE_ARGUMENT_2,
    SIZE_ARGUMENT_3,
    SIZE_ARGUMENT_1_TIMES_2,
    SIZE_ARGUMENT_2_TIMES_3,
    /* The rest are known only when the call returns. */
    SIZE_ONE,
    SIZE_RESULT,
    SIZE_INT_RESULT,
    SIZE_RESULT_TIMES_ARGUMENT_2,
    SIZE_RESULT_TIMES_ARGUMENT_3,
    SIZE_TEXT_ARGUMENT_1, /* the length of the text */
    SIZE_TEXT_RESULT,
};

enum failure {
    FAILS_NEVER,
    FAILS_WITH_NULL,         /* and errno; a NULL with errno unchanged is no failure */
    FAILS_WITH_MINUS_ONE,    /* in a whole word, and errno */
    FAILS_WITH_NEGATIVE_INT, /* and errno */
    FAILS_WITH_CODE,         /* returns the error number */
    FAILS_SHORT,             /* moves fewer items than asked, and sets errno */
};

enum file_place {
    FILE_NOWHERE,
    FILE_BY_DESCRIPTOR,
    FILE_BY_NAME,
    FILE_BY_FOLDER_AND_NAME, /* two arguments in a row */
    FILE_BY_STREAM,
    FILE_STANDARD, /* the standard input or output */
};

enum call_role {
    ROLE_PLAIN,
    ROLE_LOCKS, /* waits for the lock that is its first argument */
    ROLE_IDLES, /* waits for work, for time to pass, or for another thread or process to end */
};

/* What a function with ROLE_IDLES waits for. */
enum awaited {
    AWAITS_WORK,
    AWAITS_EVENTS, /* work, on any of many descriptors */
    AWAITS_PEERS,  /* the same on a few, so perhaps an answer */
    AWAITS_TIME,
    AWAITS_END, /* of another thread or process */
};

struct call_facts {
    const char *names;     /* globs, each followed by a space */
    uint8_t size_kind;     /* enum rec_size_kind */
    uint8_t size;          /* enum size_place */
    uint8_t failure;       /* enum failure */
    uint8_t role;          /* enum call_role */
    uint8_t awaited;       /* enum awaited */
    uint8_t compares;      /* or searches, no more bytes than its third argument says */
    uint8_t returns_twice; /* the second time by a jump, which leaves calls */
    uint8_t file;          /* enum file_place */
    uint8_t file_argument; /* from 0 */
};

/* Such a call can be counted whole as it begins. False for NULL. */
static inline bool call_facts_are_a_copy(const struct call_facts *facts)
{
    return facts && facts->size == SIZE_ARGUMENT_3 && !facts->failure;
}

/* Never NULL. */
const struct call_facts *call_facts_of(const char *name);

#endif
