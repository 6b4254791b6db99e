/* How the sampler tells the code that the module adds outside itself from code that the program
   generates. The kernel reports each change of protection, and nothing else about anonymous pages,
   so the module gives its pages this one for a moment. A program would also ask to read them. */
#ifndef AUDITPROF_COMMON_CODE_MARK_H
#define AUDITPROF_COMMON_CODE_MARK_H

#include <sys/mman.h>

enum { CODE_MARK_PROTECTION = PROT_WRITE | PROT_EXEC };

#endif
