#include "guard/policy.h"

#include "arch/arch.h"
#include "base/text.h"
#include "guard/return_address.h"
#include "guard/watch_backtrace.h"
#include "guard/watch_code.h"
#include "guard/watch_confinement.h"
#include "guard/watch_descriptors.h"
#include "guard/watch_life.h"
#include "guard/watch_locking.h"
#include "record/callee.h"

#include <sys/syscall.h>

/* The same on every architecture, and missing from older headers. */
enum { CLONE3_CALL = 435, CLOSE_RANGE_CALL = 436, LANDLOCK_RESTRICT_CALL = 446 };

/* Calls that only some architectures have. */
#ifdef SYS_fork
enum { FORK_CALL = SYS_fork, VFORK_CALL = SYS_vfork, DUP2_CALL = SYS_dup2 };
#else
enum { FORK_CALL = 0, VFORK_CALL = 0, DUP2_CALL = 0 };
#endif
#ifdef SYS_setuid32
#define WIDE_USER_CALLS SYS_setuid32, SYS_setreuid32, SYS_setresuid32, SYS_setfsuid32
#else
#define WIDE_USER_CALLS
#endif

#define WATCHED(watcher_, names_, ...) \
    .names = (names_), .watcher = (watcher_), .system_calls = { __VA_ARGS__ }

/* Those with a watcher come first. */
static const struct policy policies[] = {
    { WATCHED(watch_prctl, "prctl ", SYS_prctl) },
    { WATCHED(watch_seccomp, "", SYS_seccomp) },
    { WATCHED(watch_clone, "clone __clone ", 0) },
    { WATCHED(watch_raw_clone, "", SYS_clone) },
    /* A child of clone3 on a stack of its own could not return from syscall(). */
    { WATCHED(watch_fork, "fork _Fork __fork daemon forkpty ", CLONE3_CALL, FORK_CALL) },
    { WATCHED(watch_vfork, "vfork __vfork ", VFORK_CALL) },
    { WATCHED(watch_alternate_stack, "sigaltstack ", SYS_sigaltstack) },
    { WATCHED(watch_lost_path, "chroot pivot_root unshare setns ", SYS_chroot, SYS_pivot_root,
              SYS_unshare, SYS_setns, LANDLOCK_RESTRICT_CALL) },
    { WATCHED(watch_new_user, "setuid seteuid setreuid setresuid setfsuid ", SYS_setuid,
              SYS_setreuid, SYS_setresuid, SYS_setfsuid, WIDE_USER_CALLS) },
    { WATCHED(watch_mlockall, "mlockall ", SYS_mlockall) },
    { WATCHED(watch_mprotect, "mprotect ", SYS_mprotect) },
    { WATCHED(watch_setrlimit, "setrlimit setrlimit64 ", SYS_setrlimit) },
    { WATCHED(watch_prlimit, "prlimit prlimit64 ", SYS_prlimit64) },
    { WATCHED(watch_exec, "execl execle execlp execv execve execvp execvpe ", SYS_execve) },
    { WATCHED(watch_exec_by_descriptor, "fexecve execveat ", SYS_execveat) },
    { WATCHED(watch_spawn, "posix_spawn posix_spawnp pidfd_spawn pidfd_spawnp ", 0) },
    { WATCHED(watch_shell, "system popen ", 0) },
    { WATCHED(watch_exit, "_exit _Exit quick_exit ", SYS_exit_group) },
    { WATCHED(watch_close, "close ", SYS_close), .is_for_files = true },
    { WATCHED(watch_dup2, "dup2 dup3 ", SYS_dup3, DUP2_CALL), .is_for_files = true },
    { WATCHED(watch_fclose, "fclose pclose ", 0), .is_for_files = true },
    { WATCHED(watch_closedir, "closedir ", 0), .is_for_files = true },
    { WATCHED(watch_chdir, "chdir fchdir ", SYS_chdir, SYS_fchdir), .is_for_files = true },
    { WATCHED(watch_close_many, "closefrom close_range freopen freopen64 ", CLOSE_RANGE_CALL),
      .is_for_files = true },
    { WATCHED(watch_backtrace, "backtrace ", 0), .reads_return_address = true },
    { .names = "syscall ", .makes_any_system_call = true },
    { .names = "dlopen dlmopen dlsym dlvsym __libc_dlopen_mode _dl_sym _dl_vsym "
               "_Unwind_Backtrace unw_backtrace unw_getcontext _Ux86_64_getcontext "
               "mcount _mcount __fentry__ _dl_mcount_wrapper _dl_mcount_wrapper_check "
               "__cyg_profile_func_enter __cyg_profile_func_exit ",
      .reads_return_address = true },
    { .names = "dl_iterate_phdr " ARCH_TABLE_FINDER_NAME,
      .reads_return_address = true,
      .is_asked_for_unwind_tables = true },
    { .names = "dladdr dladdr1 ", .looks_up_address = true },
    { .names = "_dl_find_object ", .is_asked_for_unwind_tables = true },
};

/* What compilers call for split stacks and sanitizers. */
static const char instrumentation[] =
    "__morestack* __sanitizer_* __asan_* __tsan_* __msan_* __ubsan_* __hwasan_* ";
static const struct policy instrumentation_policy = { .reads_return_address = true };

/* These read their return address only to unwind from there. */
static const char unwinding[] = "_Unwind_RaiseException _Unwind_Resume* "
                                "_Unwind_ForcedUnwind ";

/* Those of their functions that read their return address are all above. Most first calls go to
   these libraries, so start-up gains by not searching their code. */
static const char all_listed[] = "libc.so.6 libm.so.6 libstdc++.so.6 ";

/* Their reports and suppressions name whoever called the functions that they replace. */
static const char sanitizers[] = "libasan.* libtsan.* liblsan.* libhwasan.* libclang_rt.* ";

/* Start-up code that every program has, and the loader's calls to auditors. */
static const char ignored[] = "__libc_start_main __cxa_finalize __gmon_start__ _Jv_RegisterClasses "
                              "_ITM_registerTMCloneTable _ITM_deregisterTMCloneTable "
                              "_dl_audit_* " ARCH_OWN_CONVENTION;

/* A hash table of the names above, since every binding is looked up. Each slot holds a policy's
   position plus one, or 0. */
static uint8_t by_name[1024];

static size_t first_slot(const char *name, size_t length)
{
    return text_hash(name, length) % COUNT_OF(by_name);
}

static size_t next_slot(size_t slot)
{
    return (slot + 1) % COUNT_OF(by_name);
}

__attribute__((constructor)) static void index_names(void)
{
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        for (const char *name = policies[i].names, *end = name; *end; end++) {
            if (*end != ' ')
                continue;
            size_t slot = first_slot(name, end - name);
            while (by_name[slot])
                slot = next_slot(slot);
            by_name[slot] = i + 1;
            name = end + 1;
        }
    }
}

/* Most names in a large program are C++ ones. They are long, and none is listed. */
static bool is_mangled(const char *name)
{
    return name[0] == '_' && name[1] == 'Z';
}

const struct policy *policy_for(const char *name)
{
    if (is_mangled(name))
        return NULL;
    for (size_t slot = first_slot(name, text_length(name)); by_name[slot]; slot = next_slot(slot)) {
        const struct policy *policy = &policies[by_name[slot] - 1];
        if (text_is_among(name, policy->names))
            return policy->is_for_files && !callees_count_by_file ? NULL : policy;
    }
    return name[0] == '_' && text_is_among(name, instrumentation) ? &instrumentation_policy : NULL;
}

const struct policy *policy_for_system_call(int number)
{
    for (const struct policy *policy = policies; policy->watcher; policy++)
        for (size_t i = 0; i < COUNT_OF(policy->system_calls) && policy->system_calls[i]; i++)
            if (policy->system_calls[i] == number)
                return policy;
    return NULL;
}

/* A second return leaves a shadow stack without the entry that a return stub needs. */
bool policy_needs_real_caller(const struct callee *callee)
{
    const struct policy *policy = policy_for(callee->name);
    const char *library = text_file_name(callee->definer->path);

    if (call_facts_of(callee->name)->returns_twice)
        return arch_has_shadow_stack();
    if ((policy && policy->reads_return_address) || text_is_among(library, sanitizers))
        return true;
    return !text_is_among(library, all_listed) &&
           return_address_is_read(callee->moved ? callee->moved : callee->target, callee->moved) &&
           !text_is_among(callee->name, unwinding);
}

bool policy_ignores(const char *name)
{
    return name[0] == '_' && !is_mangled(name) && text_is_among(name, ignored);
}
