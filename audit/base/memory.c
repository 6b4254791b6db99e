/* libc's versions use vector registers. */
#include "base/memory.h"

typedef uintptr_t __attribute__((may_alias, aligned(1))) word;

void *memcpy(void *restrict to, const void *restrict from, size_t bytes)
{
    size_t done = 0;

    for (; bytes - done >= sizeof(word); done += sizeof(word))
        *(word *)((char *)to + done) = *(const word *)((const char *)from + done);
    for (; done < bytes; done++)
        ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

void *memset(void *to, int value, size_t bytes)
{
    size_t done = 0;

    for (; bytes - done >= sizeof(word); done += sizeof(word))
        *(word *)((char *)to + done) = UINTPTR_MAX / 0xff * (unsigned char)value;
    for (; done < bytes; done++)
        ((char *)to)[done] = (char)value;
    return to;
}

int memcmp(const void *a, const void *b, size_t bytes)
{
    const unsigned char *left = a, *right = b;
    size_t i = 0;

    while (bytes - i >= sizeof(word) && *(const word *)(left + i) == *(const word *)(right + i))
        i += sizeof(word);
    for (; i < bytes; i++)
        if (left[i] != right[i])
            return left[i] - right[i];
    return 0;
}
