/* gate_replay open|pairs|batches MAX_TIME_PERCENT OLD NEW [OLD NEW]...
   Judges saved runs as the launcher would have if it had made them, and prints the verdict as JSON.
   With `open` it reads only as many pairs as the gate asks for. */
#include "files/input.h"
#include "formats/json_value.h"
#include "gate/gate.h"
#include "gate/judge.h"
#include "gate/verdict_json.h"

#include <string.h>

enum { FIRST_FILE = 3 };

static void append(struct profile *profile, const char *path)
{
    struct error *error = input_read(profile, path, profile->runs.count);
    if (error) {
        fprintf(stderr, "gate_replay: %s\n", error->message);
        exit(2);
    }
}

int main(int argc, char **argv)
{
    if (argc < FIRST_FILE + 2)
        return 2;
    struct query query = { 0 };
    struct names names = { .query = &query };
    struct evidence evidence = {
        .profile = profile_new(DETAIL_PROGRAMS),
        .baseline = { profile_new(DETAIL_PROGRAMS), .has_callers = true },
        .rules = { .limits = DEFAULT_LIMITS,
                   .design = strcmp(argv[1], "open") == 0    ? DESIGN_ADDED_PAIRS
                             : strcmp(argv[1], "pairs") == 0 ? DESIGN_PAIRS
                                                             : DESIGN_BATCHES },
        .names = &names,
    };
    evidence.rules.limits.time = strtod(argv[2], NULL);
    uint64_t next_look = FIRST_LOOK_PAIRS;
    for (int i = FIRST_FILE; i + 1 < argc; i += 2) {
        append(evidence.baseline.profile, argv[i]);
        append(evidence.profile, argv[i + 1]);
        if (evidence.rules.design != DESIGN_ADDED_PAIRS || evidence.profile->runs.count < next_look)
            continue;
        if (!judge_needs_more_runs(&evidence))
            break;
        next_look = gate_next_look(next_look);
    }
    struct verdict verdict = { 0 };
    judge(&verdict, &evidence);
    json_t *json = verdict_json(&verdict, SIZE_MAX);
    json_write_document(stdout, json);
    json_decref(json);
    verdict_free(&verdict);
    profile_free(evidence.profile);
    profile_free(evidence.baseline.profile);
    names_free(&names);
    return 0;
}
