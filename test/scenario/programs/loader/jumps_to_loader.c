/* A function that ends in a jump to dlopen or dlsym, through the GOT or any pointer, leaves them
   the real caller, also where no code can be patched.
   libflags: -fno-plt
   calls: open_directly=1 open_by_variable=1 open_by_argument=1 find_next=1
   unseen: open_directly open_by_variable open_by_argument find_next
   plt: unsafe when a function jumps to dlopen or dlsym
   variant: free
   variant: no_writable_code
   needs: native
   each: confine */
#include "scenario.h"

#include <sys/prctl.h>

enum { SET_MEMORY_DENY_WRITE_EXECUTE = 65, REFUSE_EXECUTE_GAIN = 1 };

void *open_by_lookup(const char *name);
void *open_directly(const char *name), *open_by_variable(const char *name);
void *open_by_argument(const char *name, __typeof__(dlopen) *open), *find_next(const char *name);

static void check_namespace(void *handle)
{
    Lmid_t namespace = -1;
    CHECK(handle && dlinfo(handle, RTLD_DI_LMID, &namespace) == 0 && namespace == LM_ID_BASE);
}

int main(int argc, char **argv)
{
    if (argc == 2 && chosen(argv, "confine")) {
        SKIP_UNLESS(prctl(SET_MEMORY_DENY_WRITE_EXECUTE, REFUSE_EXECUTE_GAIN, 0, 0, 0) == 0,
                    "needs Linux 6.3");
        return execl(argv[0], argv[0], "confined", NULL);
    }
    check_namespace(open_by_lookup("libm.so.6"));
    check_namespace(open_directly("libm.so.6"));
    check_namespace(open_by_variable("libm.so.6"));
    check_namespace(open_by_argument("libm.so.6", dlopen));
    CHECK(find_next("puts"));
    return 0;
}
