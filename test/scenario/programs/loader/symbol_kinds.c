/* Symbol versions, an IFUNC, weak symbols, aliases and data all resolve as they would.
   calls: versioned=20..21 resolved=10 name_one=10..30 name_two=20
   unseen: name_two
   libflags: -Wl,--version-script=symbol_kinds.map
   variant: pie
   variant: not_pie
   flags: -fno-pie -no-pie
   variant: bind_now
   env: LD_BIND_NOW=1
   plt: blind under LD_BIND_NOW
   variant: bind_not
   env: LD_BIND_NOT=1 */
#include "scenario.h"

extern long library_data;
long versioned(long value), versioned_old(long value), resolved(long value);
long name_one(long value), name_two(long value);
__attribute__((weak)) long weak_present(long value);
__attribute__((weak)) long weak_absent(long value);
__asm__(".symver versioned_old, versioned@OLD");

int main(void)
{
    library_data = 7;
    for (long i = 0; i < 10; i++) {
        CHECK(versioned(i) == i + 200 && versioned_old(i) == i + 100);
        CHECK(resolved(i) == 7 * i);
        CHECK(name_one(i) + name_two(i) + name_two(1) == 2 * i + 1);
        CHECK(weak_present && weak_present(i) == -i);
        CHECK(weak_absent ? weak_absent(i) == 0 && false : true);
    }
    CHECK(dlsym(RTLD_DEFAULT, "library_data") == &library_data);
    CHECK(((work_callback *)dlvsym(RTLD_DEFAULT, "versioned", "OLD"))(1) == 101);
    return 0;
}
