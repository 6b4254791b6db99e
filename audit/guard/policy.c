#include "guard/policy.h"

#include "arch/arch.h"
#include "base/text.h"
#include "guard/watchers.h"

static const struct policy policies[] = {
    { .names = "prctl ", .watcher = watch_prctl },
    { .names = "syscall ", .watcher = watch_syscall },
    { .names = "clone __clone ", .watcher = watch_clone },
    { .names = "fork _Fork __fork daemon forkpty ", .watcher = watch_fork },
    { .names = "vfork __vfork ", .watcher = watch_vfork },
    { .names = "sigaltstack ", .watcher = watch_alternate_stack },
    { .names = "chroot pivot_root unshare setns ", .watcher = watch_lost_path },
    { .names = "setuid seteuid setreuid setresuid setfsuid ", .watcher = watch_new_user },
    { .names = "mlockall ", .watcher = watch_mlockall, .locks_all_memory = true },
    { .names = "setrlimit setrlimit64 ", .watcher = watch_setrlimit },
    { .names = "prlimit prlimit64 ", .watcher = watch_prlimit },
    { .names = "execl execle execlp execv execve execvp execvpe ", .watcher = watch_exec },
    { .names = "fexecve execveat ", .watcher = watch_exec_by_descriptor },
    { .names = "posix_spawn posix_spawnp ", .watcher = watch_spawn },
    { .names = "_exit _Exit quick_exit ", .watcher = watch_exit },
    { .names = "dl_iterate_phdr _dl_find_object " ARCH_TABLE_FINDER_NAME,
      .is_asked_for_unwind_tables = true },
    { .names = "_ULx86_64_set_reg _Ux86_64_set_reg _ULaarch64_set_reg _Uaarch64_set_reg ",
      .writes_unwound_registers = true },
};

static const char reading_their_caller[] =
    "dlopen dlmopen dlsym dlvsym dl_iterate_phdr __libc_dlopen_mode _dl_sym _dl_vsym "
    "backtrace _Unwind_Backtrace unw_backtrace unw_getcontext _Ux86_64_getcontext "
    "mcount _mcount __fentry__ _dl_mcount_* __cyg_profile_func_* __morestack* "
    "__sanitizer_* __asan_* __tsan_* __msan_* __ubsan_* __hwasan_* " ARCH_TABLE_FINDER_NAME;

/* Their reports and suppressions name whoever called the functions that they replace. */
static const char sanitizers[] = "libasan.* libtsan.* liblsan.* libhwasan.* libclang_rt.* ";

/* Start-up code that every program has, and the loader's calls to auditors. */
static const char ignored[] = "__libc_start_main __cxa_finalize __gmon_start__ _Jv_RegisterClasses "
                              "_ITM_registerTMCloneTable _ITM_deregisterTMCloneTable "
                              "_dl_audit_* " ARCH_OWN_CONVENTION;

/* Most names in a large program are C++ ones, and none of those is listed. */
static bool is_among(const char *name, const char *names)
{
    return !(name[0] == '_' && name[1] == 'Z') && text_is_among(name, names);
}

const struct policy *policy_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        if (is_among(name, policies[i].names))
            return &policies[i];
    return NULL;
}

bool policy_needs_binding(const char *name)
{
    return policy_for(name) || is_among(name, reading_their_caller);
}

bool policy_needs_real_caller(const char *name, const struct image *definer)
{
    return is_among(name, reading_their_caller) ||
           text_is_among(text_file_name(definer->path), sanitizers);
}

bool policy_ignores(const char *name)
{
    return name[0] == '_' && is_among(name, ignored);
}
