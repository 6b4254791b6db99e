/* Certified cryptography that hashes its own code is left as it is, and its calls are named.
   calls: work_mark=1 BORINGSSL_integrity_test=1
   unseen: BORINGSSL_integrity_test
   plt: blind to calls through the GOT */
#include "scenario.h"

long BORINGSSL_integrity_test(long value);
bool is_intact(void);

int main(void)
{
    work_callback *volatile pointer = BORINGSSL_integrity_test;
    CHECK(pointer(1) == 2 && is_intact());
    return 0;
}
