#include "gate/effect.h"

#include "common/call_facts.h"
#include "common/filter.h"

enum effect effect_of(const char *stable_symbol)
{
    static const char streams[] = "*printf* *scanf *get[cswl]* *put[csw]* getdelim fread* fwrite* "
                                  "feof* ferror* fileno* clearerr* *flow ";
    static const char starters[] = "fork vfork _Fork exec[lv] exec[lv][ep] execvpe "
                                   "execveat fexecve posix_spawn posix_spawnp pidfd_spawn* system "
                                   "popen ";
    if (filter_matches(":memory", stable_symbol, NULL))
        return EFFECT_MEMORY;
    if (filter_matches(":locks", stable_symbol, NULL))
        return EFFECT_LOCK;
    if (filter_words_match("pthread_create thrd_create clone clone3 ", stable_symbol))
        return EFFECT_THREAD;
    if (filter_words_match(starters, stable_symbol))
        return EFFECT_PROCESS;
    if (filter_matches(":io", stable_symbol, NULL))
        return filter_words_match(streams, stable_symbol) ? EFFECT_STREAM : EFFECT_SYSTEM;
    const struct call_facts *facts = call_facts_of(stable_symbol);
    return facts->failure != FAILS_NEVER || facts->role == ROLE_IDLES ? EFFECT_SYSTEM : EFFECT_NONE;
}
