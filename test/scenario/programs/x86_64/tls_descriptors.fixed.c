static __thread __attribute__((tls_model("initial-exec"))) char block[8192];

long bump_block(long index)
{
    return ++block[index];
}
