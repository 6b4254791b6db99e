#include "stubs/leave.h"

#include "record/slow.h"

void leave_slowly(struct arch_call *call)
{
    slow_leave(arch_call_sp(call), call->return_address, call->word, arch_call_result(call));
}
