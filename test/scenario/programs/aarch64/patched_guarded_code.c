/* Code stays guarded after its PLT entry for a vector function is patched: a jump to what is not a
   branch target still faults.
   libflags: -mbranch-protection=bti -nostartfiles -Wl,-z,force-bti
   calls: vector_function=1
   plt: unsafe because the loader binds such functions early */
#include "scenario.h"

void call_vector_function(void);

int main(void)
{
    call_vector_function();
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGILL, _exit);
        _exit((int)((work_callback *)((uintptr_t)dlsym(RTLD_DEFAULT, "past_its_target") + 4))(0));
    }
    printf("%d\n", wait_for(child));
    return 0;
}
