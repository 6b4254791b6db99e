/* Sun Studio C++ 5 names, which begin with "__1c". Sun published no specification; this grammar
   follows the symbols that real libraries export, and a name with anything else is refused.

       symbol     "__1c" path ["6" qualifiers ("F" | "M") signature] "_"
       path       ["0" number] component...       "0": a path seen before, counted from A
       component  (number characters | "2" operator ["5" number]) ["4" argument... "_"]
       argument   "n" path "_" | "C" type | "T" number
       signature  type... "_" type                the parameters, then the result
       type       builtin | ("p" | "r" | "k" | "o") type | "n" path "_" | "F" signature
                  | "T" number                    a parameter of the function's template
                  | "0".."8" | "9" number         a type seen before; "9A" is the one after "8"
       number     base 26: lower-case digits, then an upper-case last one

   In a component's characters, "Q" and a number stand for the character with that code. */
#ifndef AUDITPROF_DEMANGLE_DEMANGLE_SUN_H
#define AUDITPROF_DEMANGLE_DEMANGLE_SUN_H

#include <stdbool.h>
#include <stddef.h>

/* Returns text to free, or NULL. `name` need not end in a NUL. */
char *demangle_sun(const char *name, size_t bytes, bool with_signature);

#endif
