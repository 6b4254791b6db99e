/* The linker marks the module as safe for branch target checks (BTI) and the guarded control stack
   (GCS) only if every object file says that it is. Older compilers cannot say the latter, so the
   build puts this at the top of each C file. */
#ifndef AUDITPROF_ARCH_AARCH64_MARKS_H
#define AUDITPROF_ARCH_AARCH64_MARKS_H

/* The sizes of name and data, NT_GNU_PROPERTY_TYPE_0, "GNU", GNU_PROPERTY_AARCH64_FEATURE_1_AND,
   its size, and the bits of BTI and GCS. */
#define AARCH64_MARKS 4, 16, 5, 0x554e47, 0xc0000000, 4, 1 | 4, 0

#ifdef __ASSEMBLER__
/* clang-format off */
    .pushsection .note.gnu.property, "a"
    .balign 8
    .long AARCH64_MARKS
    .popsection

    .pushsection .note.GNU-stack, "", %progbits
    .popsection
/* clang-format on */
#else
#define AARCH64_TEXT(...) #__VA_ARGS__
#define AARCH64_EXPANDED_TEXT(...) AARCH64_TEXT(__VA_ARGS__)
__asm__(".pushsection .note.gnu.property, \"a\"\n"
        ".balign 8\n"
        ".long " AARCH64_EXPANDED_TEXT(AARCH64_MARKS) "\n.popsection");
#endif

#endif
