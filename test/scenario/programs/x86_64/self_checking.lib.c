#include <stdbool.h>
#include <stdint.h>
#include <string.h>

__asm__(".text\n.globl BORINGSSL_integrity_test\n.type BORINGSSL_integrity_test, @function\n"
        "BORINGSSL_integrity_test:\n.cfi_startproc\n"
        "xchg %ax, %ax\njmp *work_mark@GOTPCREL(%rip)\nafter_jump:\n.cfi_endproc\n"
        ".size BORINGSSL_integrity_test, . - BORINGSSL_integrity_test\n"
        ".pushsection .rodata\nlinked_slot: .long work_mark@GOTPCREL\n.popsection");

__attribute__((visibility("hidden"))) extern const char after_jump[], linked_slot[];

bool is_intact(void)
{
    int32_t in_code, in_data;
    memcpy(&in_code, (const char *)((uintptr_t)after_jump - sizeof in_code), sizeof in_code);
    memcpy(&in_data, linked_slot, sizeof in_data);
    return (uintptr_t)after_jump + in_code == (uintptr_t)linked_slot + in_data;
}
