/* Names without the parts that change from one build or machine to the next. */
#ifndef AUDITPROF_GATE_STABLE_NAMES_H
#define AUDITPROF_GATE_STABLE_NAMES_H

#include <stdbool.h>

/* What a symbol's code is to its function. */
enum piece {
    PIECE_WHOLE,  /* the function, or a clone of it */
    PIECE_PART,   /* split off, and entered at most once in a call */
    PIECE_REGION, /* an OpenMP region, which every thread of a team enters */
};

enum piece piece_of(const char *symbol);

/* Whether it is one of glibc's, or unknown. */
bool is_c_library(const char *library);

/* The functions below return text to free. */

/* The same for all variants of one function: parse for parse.isra.0 and parse.part.1, and in the C
   library open for __open64_2 and strlen for __strlen_avx2. Namesakes stay apart. */
char *stable_symbol(const char *symbol, const char *library);

/* Of a demangled name: without what numbers a function among its namesakes, as in {lambda()#2},
   step.1 and helper.llvm.123. */
char *family_name(const char *name);

/* libfoo.so for libfoo.so.1.2. */
char *stable_library_name(const char *library);

/* Looser: the same for libfoo-1.2.so, libfoo1.3.so.0 and Rust's libfoo-HASH.so. */
char *loose_library_name(const char *library);

#endif
