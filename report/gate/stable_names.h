/* Names without the parts that change from one build to the next. Each returns text to free. */
#ifndef AUDITPROF_GATE_STABLE_NAMES_H
#define AUDITPROF_GATE_STABLE_NAMES_H

/* Of a demangled name: with no suffix of the compiler's, such as .isra.0 or [clone .llvm.123]. */
char *stable_function_name(const char *name);

/* libfoo.so for libfoo.so.1.2. */
char *stable_library_name(const char *library);

/* Looser: the same for libfoo-1.2.so, libfoo1.3.so.0 and Rust's libfoo-HASH.so. */
char *loose_library_name(const char *library);

#endif
