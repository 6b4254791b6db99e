/* No patch covers bytes that other code leads into. The entry gets a shorter one, or is named.
   calls: from_neighbour=10 from_cold_part=10 from_table=10 loops=10
   calls: has_room_before=10 tiny=10 begins_with_call=10 begins_with_system_call=10
   unseen: from_neighbour from_cold_part from_table loops
   plt: blind to all but the PLT */
#include "scenario.h"

work_callback from_neighbour, neighbour, from_cold_part, from_table, loops, has_room_before,
    comes_in_late, tiny, begins_with_call, begins_with_system_call;

static work_callback *volatile functions[] = {
    neighbour, from_neighbour,  from_cold_part, from_table,       loops,
    tiny,      has_room_before, comes_in_late,  begins_with_call, begins_with_system_call,
};

int main(void)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        for (long value = 1; value <= 10; value++)
            printf("%ld\n", functions[i](value));
    return 0;
}
