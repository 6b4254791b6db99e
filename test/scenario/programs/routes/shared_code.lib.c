static long triple(long value)
{
    return 3 * value;
}

long chosen_code(long value) __attribute__((alias("triple")));

static long (*choose(void))(long)
{
    return triple;
}

long first_choice(long value) __attribute__((ifunc("choose")));
long second_choice(long value) __attribute__((ifunc("choose")));

long (*const library_table[2])(long) = { first_choice, second_choice };
