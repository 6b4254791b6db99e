/* Calls through a GOT slot that was loaded into a register are counted.
   calls: work_mark=100
   plt: blind to calls through the GOT */
#include "scenario.h"

int main(void)
{
    work_callback *function;
    __asm__("mov work_mark@GOTPCREL(%%rip), %0" : "=r"(function));
    long value = add_times(1);
    for (int i = 0; i < 100; i++)
        value = function(value);
    CHECK(value == 101);
    return 0;
}
