__attribute__((aarch64_vector_pcs)) void vector_function(void)
{
}

void call_vector_function(void)
{
    vector_function();
}

long past_its_target(long value)
{
    return value;
}
