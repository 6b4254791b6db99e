/* The header, and the lists other than the threads' contexts. */
#include "files/recording.h"

#include "base/text.h"
#include "files/liveness.h"
#include "files/packed.h"
#include "files/recording_callers.h"
#include "files/recording_slow_calls.h"
#include "files/recording_thread.h"
#include "files/version1_thread.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are read as they lie");

bool recording_is_unready(const void *bytes, size_t size)
{
    static const char zeros[sizeof RECORDING_MAGIC - 1];
    return memcmp(bytes, zeros, size < sizeof zeros ? size : sizeof zeros) == 0;
}

static size_t header_bytes(const struct rec_header *header)
{
    return header->version == 1 ? RECORDING_V1_HEADER_BYTES : sizeof *header;
}

struct error *recording_check(struct rec_header *header, uint64_t file_bytes)
{
    size_t own_bytes = header_bytes(header);
    memset((char *)header + own_bytes, 0, sizeof *header - own_bytes);
    size_t magic_bytes = file_bytes < sizeof header->magic ? file_bytes : sizeof header->magic;
    /* A sound pack is taken apart before it gets here. */
    if (packed_has_magic(header))
        return packed_damage();
    if (memcmp(header->magic, RECORDING_MAGIC, magic_bytes) != 0)
        return error_new("not an auditprof recording or saved profile; name the folder in "
                         "AUDITPROF_OUTPUT, or a file made by --save");
    if (header->version > RECORDING_VERSION)
        return error_new("recorded in format version %u, which is newer than this program's %d; "
                         "upgrade auditprof",
                         header->version, RECORDING_VERSION);
    uint64_t used_bytes = header->used_bytes > own_bytes ? header->used_bytes : own_bytes;
    if (file_bytes < used_bytes)
        return error_new("the recording is truncated, with %s of its %s bytes; copy or record it "
                         "again",
                         figure_count(file_bytes).text, figure_count(used_bytes).text);
    return NULL;
}

static void read_clock(struct parser *parser)
{
    const struct rec_header *header = &parser->header;
    const struct rec_clock_pair *from = &header->rate_from;
    /* Fetched again, after the index that says which pair is complete. */
    struct rec_clock_pair to;
    records_fetch(&parser->records,
                  offsetof(struct rec_header, rate_to) + (header->rate_index & 1) * sizeof to, &to,
                  sizeof to);
    double ticks = (double)ticks_between(from->ticks, to.ticks);
    if (ticks > 0 && to.monotonic_ns > from->monotonic_ns)
        parser->ns_per_tick = (double)(to.monotonic_ns - from->monotonic_ns) / ticks;

    if (!header->end_ticks)
        parser->header.end_ticks = header->start_ticks;
    if (parser->recording->now_ns > to.monotonic_ns && parser->ns_per_tick > 0) {
        double since_ns = (double)(parser->recording->now_ns - to.monotonic_ns);
        parser->header.end_ticks = to.ticks + saturating_round(since_ns / parser->ns_per_tick);
    }
    parser->end_ticks = later_ticks(header->start_ticks, header->end_ticks);
}

static const char *read_text(struct parser *parser, rec_offset offset)
{
    return string_pool_intern(&parser->profile->strings, records_text(&parser->records, offset));
}

static struct process read_process(struct parser *parser, uint32_t run)
{
    const struct rec_header *header = &parser->header;
    if (!header->version || header->mode > REC_MODE_COUNT || header->engine > REC_ENGINE_PLT ||
        header->clock > REC_CLOCK_SYSCALL)
        records_fail(&parser->records, "its header makes no sense");
    /* The kernel's count goes on across exec. */
    uint64_t earlier_ns = parser->recording->follows_exec ? header->start_cpu_ns : 0;
    uint64_t loaded_ns = saturating_difference(header->loaded_cpu_ns, earlier_ns);
    uint64_t setup_ns = parser_ns(parser, (double)header->setup_ticks);
    return (struct process){
        .run = run,
        .pid = header->process.pid,
        .count = !parser->recording->follows_exec,
        .flags =
            header->flags % PROCESS_RUNNING | (parser->recording->now_ns ? PROCESS_RUNNING : 0),
        .birth = header->process.birth,
        .start_unix_ns = header->start_unix_ns,
        .program = read_text(parser, header->program),
        .include = read_text(parser, header->include),
        .exclude = read_text(parser, header->exclude),
        .from = read_text(parser, header->from),
        .planned = read_text(parser, header->planned),
        .version = header->version,
        .mode = header->mode,
        .engine = header->engine,
        .clock = header->clock,
        .machine = header->machine,
        .clock_step_ps = parser_ns(parser, 1000 * (double)header->clock_step_ticks),
        .lost_calls = header->lost_calls,
        .lost_bindings = header->lost_bindings,
        .cpu_ns = saturating_sum(
            header->end_cpu_ns ? saturating_difference(header->end_cpu_ns, earlier_ns) : loaded_ns,
            0),
        .loading_ns = saturating_sum(saturating_difference(loaded_ns, setup_ns), 0),
        .setup_ns = setup_ns < loaded_ns ? setup_ns : saturating_sum(loaded_ns, 0),
        .peak_bytes = parser->recording->now_ns ? liveness_peak_bytes(header)
                                                : saturating_sum(header->peak_bytes, 0),
    };
}

/* Returns the first thread. */
static uint32_t read_threads(struct parser *parser, const struct process *process)
{
    struct listed_thread {
        rec_offset offset;
        uint32_t pid;
    };
    ARRAY(struct listed_thread) listed = { 0 };
    struct rec_thread thread;
    for (struct record_list list = { .next = parser->header.threads };
         records_step(&parser->records, &list, &thread, offsetof(struct rec_thread, path));
         list.next = thread.next)
        ARRAY_PUSH(listed, (struct listed_thread){ list.offset, thread.pid });

    struct index_map processes = { 0 };
    uint32_t own_process = profile_add_process(parser->profile, process), first_thread = NO_INDEX;
    for (size_t i = listed.count; i-- > 0 && !parser->records.fault;) {
        struct index_key key = { .a = listed.items[i].pid };
        uint32_t index = key.a != process->pid ? index_map_find(&processes, key) : own_process;
        if (index == NO_INDEX) {
            struct process child = *process;
            child.pid = listed.items[i].pid;
            child.count = 0; /* a vfork child is counted by the program that it executes */
            child.lost_calls = child.lost_bindings = 0;
            child.cpu_ns = child.loading_ns = child.setup_ns = child.peak_bytes = 0;
            index = index_map_intern(&processes, key, profile_add_process(parser->profile, &child));
        }
        index = parser->header.version == 1
                    ? version1_add_thread(parser, listed.items[i].offset, index)
                    : parser_add_thread(parser, listed.items[i].offset, index);
        if (first_thread == NO_INDEX)
            first_thread = index;
    }
    /* A process that was killed, or still runs, has not said. */
    if (!parser->header.end_cpu_ns) {
        uint64_t *cpu_ns = &parser->profile->processes.items[own_process].cpu_ns;
        *cpu_ns = saturating_sum(*cpu_ns, parser->threads_cpu_ns);
    }
    index_map_free(&processes);
    ARRAY_FREE(listed);
    if (first_thread == NO_INDEX)
        return profile_add_thread(parser->profile, &(struct thread){ .process = own_process });
    return first_thread;
}

static void read_loose_sites(struct parser *parser, uint32_t thread)
{
    struct rec_site site;
    for (struct record_list list = { .next = parser->header.sites };
         records_step(&parser->records, &list, &site, sizeof site); list.next = site.next) {
        struct figures figures = { .calls = site.loose_calls,
                                   .bytes = site.loose_bytes,
                                   .errors = site.loose_errors,
                                   .flags = (site.loose_calls ? FIGURES_PARTIAL : 0) |
                                            site_figures_flags(&site) };
        if (!figures.calls && !figures.bytes && !figures.errors)
            continue;
        struct breakdown errors = { .kind = BREAKDOWN_ERROR,
                                    .thread = thread,
                                    .site = parser_site(parser, &site, NO_INDEX),
                                    .earlier_site = NO_INDEX,
                                    .object = NO_INDEX,
                                    .figures.calls = figures.errors };
        profile_add_context(parser->profile, thread, NO_INDEX, errors.site, &figures);
        if (figures.errors)
            profile_add_breakdown(parser->profile, &errors);
        struct breakdown files = errors;
        files.kind = BREAKDOWN_PATH;
        files.text = RECORDING_OTHER_FILES;
        files.figures = figures;
        if (site.flags & REC_SITE_BY_FILE)
            profile_add_breakdown(parser->profile, &files);
    }
}

static void read_loose_calls(struct parser *parser, uint32_t thread)
{
    struct rec_function function;
    for (struct record_list list = { .next = parser->header.functions };
         records_step(&parser->records, &list, &function, function_bytes(parser));
         list.next = function.next) {
        if (!function.loose_calls)
            continue;
        struct site site = { .kind = SITE_FOLDED,
                             .function = parser_function(parser, list.offset),
                             .object = NO_INDEX,
                             .from_object = NO_INDEX,
                             .tail_caller = NO_INDEX };
        struct figures figures = { .calls = function.loose_calls, .flags = FIGURES_PARTIAL };
        profile_add_context(parser->profile, thread, NO_INDEX,
                            profile_add_site(parser->profile, &site), &figures);
    }
}

/* A budget may name any function that was loaded, called or not. */
static void read_objects(struct parser *parser)
{
    struct rec_object object;
    for (struct record_list list = { .next = parser->header.objects };
         records_step(&parser->records, &list, &object, sizeof object); list.next = object.next)
        parser_object(parser, list.offset);
}

static void read_notes(struct parser *parser)
{
    struct rec_note record;
    for (struct record_list list = { .next = parser->header.notes };
         records_step(&parser->records, &list, &record, sizeof record); list.next = record.next) {
        if (record.kind > REC_NOTE_ENTRY_SKIPPED) {
            records_fail(&parser->records, "a note is of no known kind");
            return;
        }
        struct note note = { .kind = record.kind, .object = parser_object(parser, record.object) };
        char *lines = records_text(&parser->records, record.names);
        for (char *line; (line = strsep(&lines, "\n"));) {
            note.name = strsep(&line, note.kind >= REC_NOTE_PLAN_SKIPPED ? "\t" : "");
            note.reason = line ? line : note.reason;
            if (*note.name)
                profile_add_note(parser->profile, &note);
        }
    }
}

struct error *recording_parse(struct recording *recording, struct profile *profile, uint32_t run)
{
    struct parser parser = {
        .records = { .bytes = recording->bytes, .size = recording->size },
        .recording = recording,
        .profile = profile,
    };
    memcpy(&parser.header, recording->bytes,
           recording->size < sizeof parser.header ? recording->size : sizeof parser.header);
    TRY(recording_check(&parser.header, recording->size));
    parser.records.header_bytes = header_bytes(&parser.header);
    records_fetch(&parser.records, 0, &parser.header, parser.records.header_bytes);

    read_clock(&parser);
    struct process process = read_process(&parser, run);
    if (!parser.records.fault) {
        struct recorded_slow_calls slow_calls = parser_read_slow_calls(&parser);
        struct recorded_callers callers = parser_read_callers(&parser);
        uint32_t first_thread = read_threads(&parser, &process);
        parser_add_callers(&parser, &callers);
        parser_add_slow_calls(&parser, &slow_calls);
        read_loose_sites(&parser, first_thread);
        read_loose_calls(&parser, first_thread);
        read_notes(&parser);
        read_objects(&parser);
    }
    recording->program = process.program;
    recording->start_unix_ns = process.start_unix_ns;
    recording->wall_ns =
        parser_ns(&parser, (double)ticks_between(parser.header.start_ticks, parser.end_ticks));

    index_map_free(&parser.objects);
    index_map_free(&parser.functions);
    index_map_free(&parser.callers);
    index_map_free(&parser.wanted_offsets);
    ARRAY_FREE(parser.wanted_contexts);
    index_map_free(&parser.first_records);
    ARRAY_FREE(parser.places);
    free(parser.records.text);
    if (parser.records.fault)
        return error_new("the recording is damaged: %s; copy or record it again",
                         parser.records.fault);
    return NULL;
}
