#include "store/header.h"

struct rec_header *store_header;
bool store_is_borrowed;

void store_set_flag(enum rec_header_flag flag)
{
    if (!(load_relaxed(&store_header->flags) & flag))
        __atomic_or_fetch(&store_header->flags, flag, __ATOMIC_RELEASE);
}
