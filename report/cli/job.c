#include "cli/job.h"

#include "base/clock.h"
#include "base/notice.h"
#include "cpu/cpu_profile.h"
#include "profile/notices.h"
#include "query/readings.h"
#include "query/selection.h"
#include "views/views.h"

struct error *job_begin(struct job *job, const struct options *options)
{
    const struct query *query = &options->query;
    *job = (struct job){
        .options = options,
        .report = { .query = query,
                    .source.query = query,
                    .names.query = query,
                    .sink = { .query = query,
                              .names = &job->report.names,
                              .standard_stream = query->to_stderr ? stderr : stdout } },
        .began_unix_ns = clock_unix_ns(),
    };
    return gate_open(&job->gate, &options->gate);
}

static struct error *export(struct report *report)
{
    const struct query *query = report->query;
    FILE *stream;
    TRY(sink_stream(&report->sink, &stream));
    /* Samples could only guess which of a call's callers the exact counts belong to. */
    bool takes_samples = query->weight == WEIGHT_USUAL && !query->format->of_single_calls;
    struct profile *stacks = takes_samples ? cpu_profile_stacks(report->profile) : NULL;
    const struct profile *profile = stacks ? stacks : report->profile;
    bool *selected = selection_of(&query->filters, profile);
    query->format->write_profile(stream, profile, selected, query);
    free(selected);
    profile_free(stacks);
    return NULL;
}

static const struct view export_view = { .needs = NEED_TREE | NEED_SITES, .show = export };

/* NULL if the job only saves or removes. */
static const struct view *view_of(const struct options *options)
{
    const struct query *query = &options->query;
    if (query->view)
        return query->view;
    if (query->format && query->format->write_profile)
        return &export_view;
    bool wants_report = query_names_report(query) || filters_given(&query->filters);
    if (!wants_report && keep_wanted(&options->keep))
        return NULL;
    return query->format ? &rows_view : &overview_view;
}

unsigned job_needs(const struct job *job)
{
    const struct options *options = job->options;
    const struct view *view = view_of(options);
    unsigned needs = view ? view->needs : 0;
    if (view && view->keys)
        needs |= load_row_needs(options->query.keys);
    /* The heading sums the bytes that pass. */
    if (view == &rows_view && filters_given(&options->query.filters))
        needs |= NEED_TREE;
    if (options->query.format == &page_format)
        needs |= PAGE_NEEDS;
    if (options->keep.save_path)
        needs |= NEED_SITES | WANT_THREADS | NEED_ONE_RUN_WHOLE;
    return view && view->is_live ? 0 : needs;
}

static struct error *load(struct report *report, unsigned needs)
{
    if (!needs)
        return NULL;
    if (!report->profile)
        TRY(report->query->interval_ns ? readings_of_interval(&report->source, &report->profile)
                                       : load_profile(&report->source, needs, &report->profile));
    if (needs & NEED_SITES)
        names_resolve(&report->names, report->profile);
    else
        names_demangle(&report->names, report->profile);
    return NULL;
}

static struct error *show(struct job *job)
{
    const struct options *options = job->options;
    const struct view *view = view_of(options);
    const struct verdict *verdict = NULL;
    if (view == &gate_view) {
        TRY(gate_judge(&job->gate, &job->report));
        verdict = &job->gate.verdict;
        enum result result = verdict_result(verdict);
        if (result != RESULT_PASS)
            job->exit_status = result == RESULT_FAIL ? EXIT_REGRESSION : EXIT_BAD_INPUT;
    }
    if (options->query.format == &page_format)
        return page_show(&options->page, &job->report, verdict ? &job->gate : NULL);
    if (verdict)
        return gate_show(&job->gate, &job->report);
    return view ? view->show(&job->report) : NULL;
}

static void print_notices(const struct report *report)
{
    const struct query *query = report->query;
    if (report->profile && query->view != &unseen_view) {
        bool adds_marks = query->format && query->format->has_no_remarks;
        struct notices notices = (adds_marks ? notices_with_marks : notices_of)(report->profile);
        ARRAY_EACH (sentence, notices)
            notice("%s", *sentence);
        notices_free(&notices);
        bool names_callee = query->subject && query->view != &annotate_view;
        selection_warn_of_unseen(report->profile,
                                 names_callee ? query->subject : query->filters.include);
    }
    const char *sentence;
    for (size_t i = 0; (sentence = names_notice(&report->names, i)); i++)
        notice("%s", sentence);
}

struct error *job_run(struct job *job)
{
    struct report *report = &job->report;
    /* Some systems set DEBUGINFOD_URLS for everyone, and the usual report must come at once. */
    report->names.is_offline =
        view_of(job->options) == &overview_view && !(job_needs(job) & NEED_SITES);
    TRY(load(report, job_needs(job)));
    struct error *error = show(job);
    TRY(output_close(&report->sink.output, error));
    TRY(keep_run(&job->options->keep, report, job->began_unix_ns));
    if (!report->query->quiet)
        print_notices(report);
    return NULL;
}

int job_finish(struct job *job, struct error *error)
{
    if (error) {
        notice("%s", error->message);
        job->exit_status = EXIT_BAD_INPUT;
        error_free(error);
    }
    gate_free(&job->gate);
    names_free(&job->report.names);
    profile_free(job->report.profile);
    free(job->report.source.latest_file);
    return job->exit_status;
}
