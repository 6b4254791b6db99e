/* A call fails in a namespace's libc, which is at another address each time that it is loaded.
   calls: rmdir=4 */
#include "scenario.h"

int main(void)
{
    uintptr_t page_bytes = sysconf(_SC_PAGESIZE);

    for (int round = 0; round < 4; round++) {
        void *plugin = dlmopen(LM_ID_NEWLM, "libplugin.so", RTLD_LAZY);
        CHECK(plugin && find(plugin, "plugin_run")(0) == ENOENT);
        uintptr_t old_code = (uintptr_t)find(plugin, "plugin_libc_code")(0);
        CHECK(dlclose(plugin) == 0);
        CHECK(mmap((void *)(old_code & -page_bytes), page_bytes, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    }
    return 0;
}
