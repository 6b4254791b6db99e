/* Compilers mangle new C++ features years before libiberty can read them, but nearly always inside
   template arguments and signatures. This cuts those out of a name, by the grammar of the Itanium
   C++ ABI, and leaves a mangled name that any version can demangle. */
#ifndef AUDITPROF_DEMANGLE_OUTLINE_H
#define AUDITPROF_DEMANGLE_OUTLINE_H

#include <stdbool.h>

/* Text to free, or NULL if `name` is malformed. Signatures go, and a lambda's becomes "(...)".
   Template arguments become "<...>" with `marks_templates`, and otherwise go too. */
char *outline_of(const char *name, bool marks_templates);

#endif
