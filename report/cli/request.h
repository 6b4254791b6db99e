/* One invocation: what the user asked for, and what features share while they answer. */
#ifndef AUDITPROF_CLI_REQUEST_H
#define AUDITPROF_CLI_REQUEST_H

#include "base/output.h"
#include "cli/feature.h"
#include "files/folder.h"
#include "formats/table.h"
#include "profile/rows.h"
#include "symbols/binary.h"

enum { EXIT_REGRESSION = 1, EXIT_BAD_INPUT = 2 };

struct request {
    const char *program_name;
    char **inputs;
    size_t input_count;
    const struct feature *roles[ROLE_COUNT]; /* NULL where no option chose one */
    const char *role_options[ROLE_COUNT];    /* the names of the options that did */
    bool done;
    bool quiet; /* no notices about the profile */

    unsigned keys;                  /* --by, as enum row_key; 0 if not given */
    const char *sort;               /* or NULL */
    size_t top;                     /* 0 if not given; SIZE_MAX for every row */
    char *include, *exclude, *from; /* or NULL */
    const char *subject;            /* the NAME that a view is about, or NULL */
    bool no_demangle;
    uint32_t run_pid; /* --run; 0 if not given */
    unsigned needs;   /* of enum profile_need: added to those of every request_load */
    struct search_paths search_paths;

    const char *output_path; /* or NULL */
    FILE *standard_stream;   /* stdout, unless the program sets another */
    struct output output;

    struct profile *profile; /* owned; set it to report on a profile that was read elsewhere */
    struct finder *finder;
    char *latest_file; /* the name of one recording of the latest run, once that has been read */
    int exit_status;
};

/* What a view needs of a profile beyond its figures. */
enum profile_need {
    NEED_SITES = 1 << 0,   /* every site's source; this reads the binaries */
    NEED_THREADS = 1 << 1, /* DETAIL_THREADS */
    /* The same for up to REQUEST_DETAILED_INPUTS inputs; more merge by program. */
    WANT_THREADS = 1 << 2,
    WITHOUT_TREE = 1 << 3, /* DETAIL_SITES will do, unless another need says otherwise */
};

enum { REQUEST_DETAILED_INPUTS = 16 };

void request_init(struct request *request, const char *program_name);

/* Runs the view, the format and the action, completes the output, and prints notices. */
struct error *request_run(struct request *request);

/* Prints and frees the error, if any, frees the request, and returns the exit status. */
int request_finish(struct request *request, struct error *error);

/* Makes request->profile ready, reading it at the first call. `needs` is of enum profile_need. */
struct error *request_load(struct request *request, unsigned needs);

/* Reads the inputs anew, or with none the run that was the latest at the first call. The caller
   frees `*profile`, which is NULL after an error. */
struct error *request_read_inputs(struct request *request, enum profile_detail detail,
                                  struct profile **profile);

/* Opens the default folder and finds that run in it, or the one that --run names. Close the folder
   after an error too. */
struct error *request_open_run(struct request *request, struct folder *folder, uint32_t *run);

/* Opens an input, or the default folder if there are none. Close it after an error too. */
struct error *request_open_folder(const struct request *request, size_t input,
                                  struct folder *folder);

/* Demangles a profile's names, unless told not to, and resolves its sites for NEED_SITES. */
void request_prepare(struct request *request, struct profile *profile, unsigned needs);

/* A name that is not in the profile, as the request wants it shown: text to free. */
char *request_name(const struct request *request, const char *mangled, bool shortened);

/* What --by needs. */
unsigned request_row_needs(const struct request *request);

/* Whether a view, a format, a file or an option on rows asks for a report. */
bool request_names_report(const struct request *request);

/* Whether --include, --exclude or --from was given. */
bool request_filters(const struct request *request);

/* "; did you mean a or b?" or "", from the profiled functions: text to free. */
char *request_suggest(const struct profile *profile, const char *name);

/* A flag for each site: whether it passes --include, --exclude and --from. To be freed. */
bool *request_select(const struct request *request, const struct profile *profile);

/* Leaves selected only the calls of functions that NAME, a plain or mangled name or a glob,
   matches. If there are none, the error suggests near names. */
struct error *request_select_named(const struct profile *profile, const char *name, bool *selected);

/* A notice for each function that the globs match and that may have uncounted calls. */
void request_warn_of_unseen(const struct request *request, const char *list);

/* Fills an empty table with the rows that --by and the filters ask for, and its headings. */
void request_rows_table(const struct request *request, const struct profile *profile,
                        struct table *table);

/* An error if that table would have no column for --sort. */
struct error *request_check_rows_sort(const struct request *request);

/* The most rows to show: SIZE_MAX for all. */
size_t request_row_limit(const struct request *request, size_t usual_rows);

/* In the chosen format, or an error if that cannot hold a table. */
struct error *request_write_table(struct request *request, struct table *table);

/* Applies --sort and --top, says in a footnote how many rows that left out, writes the table and
   frees it. With no --top, formats for people get `usual_rows`. */
struct error *request_show_table(struct request *request, struct table *table, size_t usual_rows);

/* Opens the output at the first call. request_run checks and completes it. */
struct error *request_stream(struct request *request, FILE **stream);

struct finder *request_finder(struct request *request);
struct binary *request_binary(struct request *request, const struct profile *profile,
                              uint32_t object);

/* NULL for a site with no code behind it. */
const struct call_site *request_call_site(struct request *request, const struct profile *profile,
                                          const struct site *site);

/* Says that two options, named with no dashes, cannot be combined. */
struct error *request_conflict(const char *option, const char *other_option);

/* An error if the report is to be written over this file, which may be NULL. */
struct error *request_protect(const struct request *request, const char *path);

/* One line on stderr, made safe. */
__attribute__((format(printf, 2, 3))) void request_notice(const struct request *request,
                                                          const char *format, ...);

#endif
