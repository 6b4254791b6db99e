/* A library function that reads its return address finds its real caller, however it comes by it.
   flags: -fno-builtin
   calls: after_call=300 in_cold_part=300 after_early_exit=300 in_switch=300 by_jump=300
   plt: unsafe when a function reads its return address
   variant: optimised
   variant: unoptimised
   libflags: -O0 -DNO_TAIL_CALLS
   variant: frame_pointers
   libflags: -fno-omit-frame-pointer
   variant: no_unwind_tables
   libflags: -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables */
#include "scenario.h"

typedef void *reader(long choice);

reader in_leaf, after_call, in_cold_part, after_early_exit, in_switch, by_jump, by_import;
work_callback leaves_early, jumps_to_another, has_large_frame;

static void check_is_here(void *address)
{
    Dl_info found, own;
    CHECK(dladdr(address, &found) && dladdr((void *)check_is_here, &own));
    CHECK(found.dli_fbase == own.dli_fbase);
}

int main(void)
{
    for (int i = 0; i < 300; i++) {
        check_is_here(in_leaf(1));
        check_is_here(after_call(1));
        check_is_here(in_cold_part(1));
        check_is_here(after_early_exit(1));
        check_is_here(in_switch(4));
        check_is_here(by_jump(1));
        check_is_here(by_import(1));
        check_is_here(valloc(1));
        CHECK(leaves_early(1) + jumps_to_another(1) + has_large_frame(1) == 16);
    }
    return 0;
}
