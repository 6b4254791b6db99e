/* IFUNCs that choose the same code keep their own counts, and each has one address everywhere.
   calls: first_choice=30 second_choice=12 memmove=50..60 mempcpy=70..80
   flags: -fno-builtin
   plt: blind to all but the PLT */
#include "scenario.h"

work_callback first_choice, second_choice;
extern work_callback *const library_table[2];

static void *(*volatile copiers[])(void *, const void *, size_t) = { memcpy, memmove, mempcpy };

int main(void)
{
    work_callback *volatile first = first_choice;
    Dl_info info;
    char bytes[8] = { 0 };

    CHECK(first == library_table[0] && first == find(RTLD_DEFAULT, "first_choice"));
    CHECK(dladdr(library_table[1], &info) && strcmp(info.dli_sname, "chosen_code") == 0);
    CHECK(copiers[1] == dlsym(RTLD_DEFAULT, "memmove") && dladdr(copiers[0], &info));
    CHECK(strstr(info.dli_fname, "libc"));
    for (int i = 0; i < 30; i++)
        CHECK(first(i) == 3 * i);
    for (int i = 0; i < 6; i++)
        CHECK(library_table[1](i) == second_choice(i));
    for (int which = 0; which < 3; which++)
        for (int i = 0; i < 30 + 20 * which; i++)
            CHECK(copiers[which](bytes, "word", 5) == bytes + (which == 2 ? 5 : 0));
    return 0;
}
