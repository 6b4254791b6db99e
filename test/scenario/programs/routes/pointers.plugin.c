long taken_by_plugin(long value);

static long (*volatile stored)(long) = taken_by_plugin;
static long right_answers;

/* So that the patch must be there before any of the plugin's code runs. */
__attribute__((constructor)) static void call_early(void)
{
    right_answers = stored(0) == 1;
}

long plugin_run(long count)
{
    for (long i = 1; i < count; i++)
        right_answers += stored(i) == 9 * i + 1;
    return right_answers;
}
