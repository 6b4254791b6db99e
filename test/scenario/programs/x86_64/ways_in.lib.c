#define BEGIN(name) ".globl " #name "\n.type " #name ", @function\n" #name ":\n.cfi_startproc\n"
#define END(name) ".cfi_endproc\n.size " #name ", . - " #name "\n"

/* clang-format off */
__asm__(".text\nret\n"
        /* The neighbour's own patch hides its jump. */
        BEGIN(neighbour) "mov $7, %al\n movzbl %al, %eax\n jmp 1f\n" END(neighbour)
        BEGIN(from_neighbour) "xor %eax, %eax\n 1: add %rdi, %rax\n ret\n" END(from_neighbour)

        BEGIN(from_cold_part)
        "xor %eax, %eax\n 2: inc %rax\n dec %rdi\n jnz 3f\n ret\n"
        END(from_cold_part)

        BEGIN(from_table)
        "xor %eax, %eax\n 4: inc %rax\n xor %ecx, %ecx\n dec %rdi\n setz %cl\n lea 6f(%rip), %rdx\n"
        "movslq (%rdx,%rcx,4), %rcx\n add %rdx, %rcx\n notrack jmp *%rcx\n 5: ret\n"
        END(from_table)
        ".pushsection .rodata\n.balign 4\n6: .long 4b - 6b, 5b - 6b\n.popsection\n"

        BEGIN(loops) "7: sub $0x101, %rdi\n add $0x100, %rdi\n jnz 7b\n mov $1, %eax\n ret\n" END(loops)

        ".skip 8, 0xcc\n"
        BEGIN(has_room_before) "xor %eax, %eax\n 8: add %rdi, %rax\n ret\n" END(has_room_before)
        BEGIN(comes_in_late) "mov $1000, %eax\n jmp 8b\n" END(comes_in_late)

        ".skip 8, 0x90\n"
        BEGIN(tiny) "mov %edi, %eax\n ret\n" END(tiny)

        BEGIN(begins_with_call)
        "push %rax\n.cfi_adjust_cfa_offset 8\n call 9f\n pop %rcx\n.cfi_adjust_cfa_offset -8\n ret\n"
        END(begins_with_call)

        /* As glibc's __read_nocancel, with no padding before it. This is getuid. */
        BEGIN(begins_with_system_call)
        "push $102\n pop %rax\n syscall\n ret\n"
        END(begins_with_system_call)

        ".skip 8192, 0xcc\n"
        ".cfi_startproc\n 3: jmp 2b\n 9: lea (%rdi,%rdi), %rax\n ret\n.cfi_endproc\n");
/* clang-format on */
