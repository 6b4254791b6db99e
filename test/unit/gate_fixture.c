#include "gate_fixture.h"

#include "gate/budget_csv.h"

struct profile *before, *after;
struct verdict verdict;
struct comparison_rules rules;
static struct budget budget;
static struct query query;
static struct names names;

void set_up(void)
{
    before = profile_new(DETAIL_PROGRAMS);
    after = profile_new(DETAIL_PROGRAMS);
    rules = (struct comparison_rules){ .limits = DEFAULT_LIMITS, .design = DESIGN_BATCHES };
    names = (struct names){ .query = &query };
}

void tear_down(void)
{
    verdict_free(&verdict);
    budget_free(&budget);
    names_free(&names);
    profile_free(before);
    profile_free(after);
}

static void spend(struct profile *profile, uint64_t ns)
{
    profile->runs.items[profile->runs.count - 1].elapsed_ns += ns;
    profile->processes.items[profile->processes.count - 1].cpu_ns += ns;
    profile->threads.items[profile->threads.count - 1].active_ns += ns;
}

void begin_run(struct profile *profile, uint64_t own_ns)
{
    struct process process = {
        .run = profile->runs.count, .count = 1, .program = "job", .version = 2
    };
    process.include = process.exclude = process.from = process.planned = "";
    profile_add_run(profile, process.run, &(struct run){ .program = "job", .input_count = 1 });
    profile_add_thread(
        profile, &(struct thread){ .process = profile_add_process(profile, &process), .count = 1 });
    spend(profile, own_ns);
}

void add_calls(struct profile *profile, struct calls calls)
{
    const char *caller = calls.caller ? calls.caller : "main";
    uint32_t object = profile_add_object(profile, calls.library ? calls.library : "libc.so.6", "");
    struct site site = {
        .function = profile_add_function(profile, calls.name, object, calls.flags, 0),
        .object = profile_add_object(profile, "job", ""),
        .from_object = NO_INDEX,
        .tail_caller = NO_INDEX,
        .return_address = (uintptr_t)caller + calls.line * 4096,
        .source = { caller, caller, caller, "job", "job.c", calls.line, calls.route, calls.line },
    };
    struct figures figures = { .calls = calls.count,
                               .self_ns = calls.self_ns,
                               .total_ns = calls.self_ns,
                               .bytes = calls.bytes,
                               .flags = FIGURES_TIMED | (calls.bytes ? FIGURES_SIZED : 0) };
    profile_add_context(profile, profile->threads.count - 1,
                        calls.is_nested ? profile->contexts.count - 1 : NO_INDEX,
                        profile_add_site(profile, &site), &figures);
    spend(profile, calls.self_ns);
}

static struct evidence evidence(void)
{
    return (struct evidence){ after,
                              { before->runs.count ? before : NULL, .has_callers = true },
                              rules,
                              budget.rows.count ? &budget : NULL,
                              .names = &names };
}

enum result judged(void)
{
    struct evidence all = evidence();
    judge(&verdict, &all);
    return verdict_result(&verdict);
}

enum next_pair next_pair(void)
{
    struct evidence all = evidence();
    return judge_next_pair(&all);
}

void set_budget(const char *text)
{
    ASSERT_OK(budget_csv_parse(&budget, text, strlen(text)));
}

const struct finding *found(enum check check, const char *name)
{
    ARRAY_EACH (finding, verdict.findings)
        if (finding->check == check && strcmp(finding->name, name) == 0)
            return finding;
    ck_abort_msg("nothing was found about %s", name);
    abort();
}

void add_timed_run(struct profile *profile, double own_ms, double work_ms)
{
    double scale = MS * (1 + 0.001 * (double)profile->runs.count);
    begin_run(profile, own_ms * scale);
    CALLS(profile, "work", .count = 1, .self_ns = work_ms * scale);
    CALLS(profile, "trifle", .count = 1, .self_ns = profile == after ? 150000 : 50000);
}

void add_gap(struct profile *profile, const char *name)
{
    profile_add_note(profile, &(struct note){ REC_NOTE_ENTRY_SKIPPED, NO_INDEX, name, "", name });
}
