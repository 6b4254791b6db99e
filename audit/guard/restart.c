#include "guard/restart.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "store/store.h"

#include <linux/limits.h>

#define MARKER "AUDITPROF_EXTRA_TLS"
#define TUNABLES "GLIBC_TUNABLES"
#define TLS_TUNABLE "glibc.rtld.optional_static_tls="
/* An emulator passes these to the kernel, while it answers for /proc/self itself. */
#define REAL_PROCESS "/proc/thread-self/"

enum { DEFAULT_OPTIONAL_TLS_BYTES = 512, LARGEST_LIST_BYTES = 8 << 20, ADDED_ENTRIES = 2 };
enum { FIRST_SPARE_BYTES = 512 };

struct command {
    const char *path;
    char **arguments;
    char **environment;
};

static size_t extra_tls_bytes;
static unsigned restart_count;

static size_t count_entries(char **list)
{
    size_t count = 0;

    while (list[count])
        count++;
    return count;
}

static void remove_entry(char **entry)
{
    for (; *entry; entry++)
        entry[0] = entry[1];
}

void restart_finish(void)
{
    char **environment = startup.environment, **ours = NULL;
    const char *granted = startup_variable(MARKER);

    for (char **entry = environment; granted && *entry; entry++)
        if (text_after(*entry, TUNABLES "="))
            ours = entry;
    if (!ours)
        return;
    extra_tls_bytes = text_take_number(&granted);
    granted += *granted == ',';
    restart_count = text_take_number(&granted);
    remove_entry(ours);
    remove_entry(startup_entry(MARKER));
    /* Some programs look for the auxiliary vector right after the environment. The two words that
       are left over become an entry of it that means nothing. */
    environment[count_entries(environment) + 1] = (char *)AT_IGNORE;
    /* The first start has printed it. */
    warn_no_more();
}

size_t restart_extra_tls_bytes(void)
{
    return extra_tls_bytes;
}

/* Reads a file of NUL-terminated texts. Returns NULL on failure. */
static char **read_list(const char *path)
{
    char *text = system_map_zeros(LARGEST_LIST_BYTES);
    long length = text ? system_read_file(path, text, LARGEST_LIST_BYTES) : -1;
    char **list = length >= 0 ? heap_allocate((length + 1) * sizeof *list) : NULL;

    for (long done = 0, count = 0; list && done < length; done += text_length(text + done) + 1)
        list[count++] = text + done;
    return list;
}

static bool is_emulated(void)
{
    static char shown[PATH_MAX], real[PATH_MAX];

    SYSTEM_CALL(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", shown, sizeof shown - 1);
    return SYSTEM_CALL(SYS_readlinkat, AT_FDCWD, REAL_PROCESS "exe", real, sizeof real - 1) > 0 &&
           !text_equals(shown, real);
}

/* The kernel put the interpreter in front of a script's path, and will do so again. */
static char **script_arguments(void)
{
    char **arguments = startup.arguments + 1;

    while (*arguments && !text_equals(*arguments, startup.executed_path))
        arguments++;
    return *arguments ? arguments : NULL;
}

/* The path that was executed gives the process its name, so it is used again where possible. */
static struct command original_command(void)
{
    struct command command = { startup.executed_path, startup.arguments, startup.environment };
    char start[sizeof ELFMAG];

    if (is_emulated())
        return (struct command){ REAL_PROCESS "exe", read_list(REAL_PROCESS "cmdline"),
                                 read_list(REAL_PROCESS "environ") };
    if (!startup.loader_base) {
        command.arguments = read_list(REAL_PROCESS "cmdline");
        bool has_path =
            command.arguments && text_file_name(*command.arguments) != *command.arguments;
        command.path = has_path ? *command.arguments : REAL_PROCESS "exe";
        return command;
    }
    system_read_file(command.path, start, sizeof start);
    if (text_after(start, "#!") && script_arguments())
        command.arguments = script_arguments();
    else if (!text_equals(start, ELFMAG))
        command.path = REAL_PROCESS "exe";
    return command;
}

static void execute(char *const *added, const char *dropped)
{
    struct command command = original_command();
    char **environment =
        command.arguments && command.environment
            ? heap_allocate((count_entries(command.environment) + ADDED_ENTRIES + 1) *
                            sizeof(char *))
            : NULL;
    char **end = environment;

    if (!environment)
        return;
    for (char **entry = command.environment; *entry; entry++)
        if (!text_after(*entry, dropped))
            *end++ = *entry;
    while (*added)
        *end++ = *added++;
    store_discard();
    long result = SYSTEM_CALL(SYS_execve, command.path, command.arguments, environment);
    WARN("not recording: cannot restart with more static TLS: ", warn_reason(result));
}

static size_t optional_tls_bytes(void)
{
    size_t bytes = DEFAULT_OPTIONAL_TLS_BYTES;

    for (const char *rest = startup_variable(TUNABLES); rest && *rest; rest++) {
        const char *value = text_after(rest, TLS_TUNABLE);
        if (value)
            bytes = text_take_number(&value);
    }
    return bytes;
}

/* The loader reads every entry for tunables, so the user's own stays as it is. Spare room saves
   further restarts for libraries that are still to come. It comes out of every thread's stack, so
   it starts small, and doubles with each restart. */
void restart_with_extra_tls(size_t bytes)
{
    char tunable[80], marker[48];
    struct text_builder builder = TEXT_BUILDER(tunable);

    bytes += (size_t)FIRST_SPARE_BYTES << MINIMUM(restart_count, 16);
    text_add(&builder, TUNABLES "=" TLS_TUNABLE);
    text_add_number(&builder, optional_tls_bytes() + bytes);
    builder = TEXT_BUILDER(marker);
    text_add(&builder, MARKER "=");
    text_add_number(&builder, bytes);
    text_add(&builder, ",");
    text_add_number(&builder, restart_count + 1);
    execute((char *const[]){ tunable, marker, NULL }, MARKER "=");
}

void restart_without_auditors(void)
{
    if (startup.auditors && !is_emulated())
        execute((char *const[]){ NULL }, "LD_AUDIT=");
}
