/* Hidden aliases, as glibc has, so that the library's own calls pass no slot. */
#define DEFINE(name, factor)                                     \
    __attribute__((noipa)) static long name##_inside(long value) \
    {                                                            \
        return value * (factor) + 1;                             \
    }                                                            \
    long name(long value) __attribute__((alias(#name "_inside")))

DEFINE(in_code, 3);
DEFINE(in_data, 5);
DEFINE(looked_up, 7);
DEFINE(taken_by_plugin, 9);

long call_all_inside(long value)
{
    return in_code_inside(value) + in_data_inside(value) + looked_up_inside(value) +
           taken_by_plugin_inside(value);
}
