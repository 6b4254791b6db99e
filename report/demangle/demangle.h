/* C++ (Itanium and Sun Studio), Rust and D names. Each function returns text to free, or NULL when
   the name is not mangled, is not understood or passes a limit; show it as it is then. */
#ifndef AUDITPROF_DEMANGLE_DEMANGLE_H
#define AUDITPROF_DEMANGLE_DEMANGLE_H

#include "demangle/demangle_limits.h"

/* As c++filt prints it: "std::vector<int, std::allocator<int> >::push_back(int const&)". Rust
   names lose their hash. A C++ name that libiberty cannot print whole keeps its scopes at least:
   "shop::Till<...>::add<...>", whose plain form is "shop::Till::add". */
char *demangle_full(const char *name);

/* What a user types, with no parameters, return type or clone suffix:
   "std::vector<int, std::allocator<int> >::push_back". */
char *demangle_plain(const char *name);

/* The plain name with no template arguments or ABI tags: "std::vector<>::push_back". Also
   takes a name with template arguments that is not mangled, as DWARF has for static functions. */
char *demangle_short(const char *name);

#endif
