#include "work.h"

long at_odd_address(work_callback *callback, long value);

__asm__(".text\n.balign 2\nnop\n.globl at_odd_address\n.type at_odd_address, @function\n"
        "at_odd_address:\n.cfi_startproc\nmov %rdi, %rax\nmov %rsi, %rdi\njmp *%rax\n.cfi_endproc\n"
        ".size at_odd_address, . - at_odd_address");

long jump_to_odd(work_callback *callback, long value)
{
    return at_odd_address(callback, value);
}
