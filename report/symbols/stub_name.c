#include "symbols/stub_name.h"

#include "base/text.h"

#include <elf.h>

static bool is_retpoline(const char *name)
{
    static const char *const prefixes[] = { "__x86_indirect_thunk", "__x86_return_thunk",
                                            "__llvm_retpoline_", "__llvm_lvi_thunk_",
                                            "__llvm_slsblr_thunk_" };
    for (size_t i = 0; i < LENGTH_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]))
            return true;
    return false;
}

static const char *thunk_target(struct store *store, const char *name)
{
    static const char *const lld_prefixes[] = { "__AArch64", "__ARM", "__Thumb" };
    static const struct {
        const char *prefix, *suffix;
    } others[] = {
        { "", "$thunk" }, /* mold's, which may go on with a number */
        { "__", "_veneer" },
        { "__", "_from_arm" },
        { "__", "_from_thumb" },
    };
    const char *at;
    for (size_t i = 0; i < LENGTH_OF(lld_prefixes); i++)
        if (text_starts_with(name, lld_prefixes[i]) && (at = strstr(name, "Thunk_")))
            return at + strlen("Thunk_");
    for (size_t i = 0; i < LENGTH_OF(others); i++) {
        if (!text_starts_with(name, others[i].prefix))
            continue;
        const char *target = name + strlen(others[i].prefix);
        const char *rest =
            (at = strstr(target, others[i].suffix)) ? at + strlen(others[i].suffix) : NULL;
        if (rest && !rest[strspn(rest, "0123456789")])
            return store_format(store, "%.*s", (int)(at - target), target);
    }
    return NULL;
}

const char *stub_name_target(struct store *store, unsigned machine, const char *name)
{
    if (text_starts_with(name, "__") && is_retpoline(name))
        return "";
    return machine == EM_X86_64 ? NULL : thunk_target(store, name);
}
