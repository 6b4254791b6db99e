/* C++ (Itanium and Sun Studio), Rust and D names. Each function returns text to free, or NULL when
   the name is not mangled, is not understood or passes a limit; show it as it is then. */
#ifndef AUDITPROF_DEMANGLE_DEMANGLE_H
#define AUDITPROF_DEMANGLE_DEMANGLE_H

enum {
    DEMANGLE_MAX_INPUT_BYTES = 16384,
    DEMANGLE_MAX_OUTPUT_BYTES = 262144,
};

/* As c++filt prints it: "std::vector<int, std::allocator<int> >::push_back(int const&)". Rust
   names lose their hash. */
char *demangle_full(const char *name);

/* What a user types, with no parameters, return type or clone suffix:
   "std::vector<int, std::allocator<int> >::push_back". */
char *demangle_plain(const char *name);

/* The plain name with no template arguments or ABI tags: "std::vector<>::push_back". Also
   takes a name with template arguments that is not mangled, as DWARF has for static functions. */
char *demangle_short(const char *name);

#endif
