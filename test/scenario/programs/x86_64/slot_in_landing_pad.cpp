/* A function's address that is only called on the normal path, but is seen after an exception,
   stays the real one.
   calls: work_apply=1
   plt: blind to calls through the GOT */
#include "scenario.h"

extern "C" void *call_and_catch(work_callback *callback);

/* clang-format off */
__asm__(".text\ncall_and_catch:\n.cfi_startproc\n"
        ".cfi_personality 0x9b, .Lpersonality\n.cfi_lsda 0x1b, .Ltable\n"
        "push %rbx\n.cfi_def_cfa_offset 16\n.cfi_offset %rbx, -16\n"
        "mov work_apply@GOTPCREL(%rip), %rbx\n"
        ".Lcall: call *%rbx\n"
        ".Lreturned: pop %rbx\nret\n"
        ".Lpad: mov %rax, %rdi\ncall __cxa_begin_catch@PLT\ncall __cxa_end_catch@PLT\n"
        "mov %rbx, %rax\npop %rbx\nret\n.cfi_endproc\n"
        ".section .gcc_except_table, \"a\"\n"
        ".Ltable: .byte 0xff, 0x03, 12, 0x01, 4\n"
        ".uleb128 .Lcall - call_and_catch, .Lreturned - .Lcall, .Lpad - call_and_catch, 1\n"
        ".byte 1, 0\n.long 0\n" /* catch (...) */
        ".data\n.Lpersonality: .quad __gxx_personality_v0\n.text");
/* clang-format on */

static long thrower(long value)
{
    throw value;
}

int main()
{
    CHECK(call_and_catch(thrower) == dlsym(RTLD_DEFAULT, "work_apply"));
    return 0;
}
