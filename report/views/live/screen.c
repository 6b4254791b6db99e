#include "views/live/screen.h"

#include "base/clock.h"
#include "profile/notices.h"
#include "views/live/live.h"

#include <curses.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

enum {
    TITLES_LINE = 3,
    LINES_BESIDE_ROWS = TITLES_LINE + 2,
    ESCAPE = 27,
    DELETE = 127,
    ESCAPE_DELAY_MS = 50,
    /* However large the run, the view works for at most one part in this many of the time. */
    IDLE_FACTOR = 5,
};

struct watch {
    struct live view;
    char *warning; /* or NULL */
    bool is_paused, is_typing, is_done;
};

/* The lines for calls in progress, with their titles: up to a third of the screen. */
static size_t progress_room(const struct live *view)
{
    size_t count = table_row_count(&view->in_progress), most = LINES / 3;
    return !count || LINES < 2 * LINES_BESIDE_ROWS ? 0 : count + 1 < most ? count + 1 : most;
}

static size_t row_room(const struct live *view)
{
    return LINES > LINES_BESIDE_ROWS ? LINES - LINES_BESIDE_ROWS - progress_room(view) : 1;
}

/* Inserting cuts a line at the right edge, where adding would wrap it. */
static void draw_line(int line, attr_t style, const char *text)
{
    char *clean = text_clean(text);
    mvinsstr(line, 0, clean);
    mvchgat(line, 0, -1, style, 0, NULL);
    free(clean);
}

static void draw_and_free(int line, attr_t style, char *text)
{
    draw_line(line, style, text);
    free(text);
}

static void draw_last_line(const struct watch *watch)
{
    if (watch->is_typing)
        draw_and_free(LINES - 1, A_BOLD,
                      format_text("Filter: %s_   (Enter keeps, Esc clears)", watch->view.filter));
    else
        draw_and_free(LINES - 1, A_DIM,
                      format_text("q quit  < > sort  / filter  b group  a %s  space %s",
                                  watch->view.wants_whole_run ? "interval" : "whole run",
                                  watch->is_paused ? "resume (PAUSED)" : "pause"));
}

/* Frees `text`, whose first line holds the titles. */
static void draw_table(int first_line, char *text)
{
    char *rest = text;
    for (int line = first_line; rest && *rest && line < LINES - 1; line++)
        draw_line(line, line == first_line ? A_REVERSE : A_NORMAL, strsep(&rest, "\n"));
    free(text);
}

static void draw(struct watch *watch)
{
    erase();
    draw_table(TITLES_LINE, live_lines(&watch->view, COLS, row_room(&watch->view)));
    size_t room = progress_room(&watch->view);
    if (room)
        draw_table(LINES - 1 - (int)room, live_progress_lines(&watch->view, COLS, room - 1));
    draw_and_free(0, A_BOLD, live_totals(&watch->view));
    draw_and_free(1, A_NORMAL, live_settings(&watch->view, row_room(&watch->view)));
    draw_line(2, A_DIM, watch->warning ? watch->warning : "");
    if (LINES > TITLES_LINE)
        draw_last_line(watch);
    refresh();
}

static void type_filter(struct watch *watch, int key)
{
    char *filter = watch->view.filter;
    size_t length = strlen(filter);
    if (key == ESCAPE) {
        length = 0;
    } else if (key == KEY_BACKSPACE || key == DELETE || key == '\b') {
        while (length && (filter[--length] & 0xc0) == 0x80) /* the rest of a UTF-8 sequence */
            continue;
    } else if (key >= ' ' && key <= UCHAR_MAX && length + 1 < LIVE_FILTER_BYTES) {
        filter[length++] = (char)key;
    }
    filter[length] = '\0';
    watch->is_typing = key != ESCAPE && key != '\n' && key != KEY_ENTER;
    watch->view.first_row = 0;
}

/* Returns false for other keys. */
static bool scroll_rows(struct live *view, int key)
{
    size_t step = key == KEY_UP || key == KEY_DOWN       ? 1
                  : key == KEY_PPAGE || key == KEY_NPAGE ? row_room(view)
                                                         : table_row_count(&view->table);
    if (key == KEY_UP || key == KEY_PPAGE || key == KEY_HOME)
        view->first_row = saturating_difference(view->first_row, step);
    else if (key == KEY_DOWN || key == KEY_NPAGE || key == KEY_END)
        view->first_row += step;
    else
        return false;
    return true;
}

static void obey(struct watch *watch, int key)
{
    struct live *view = &watch->view;
    if (key == KEY_RESIZE || scroll_rows(view, key))
        return;
    if (watch->is_typing || key == ESCAPE)
        type_filter(watch, key);
    else if (key == '<' || key == KEY_LEFT || key == '>' || key == KEY_RIGHT)
        live_move_sort(view, key == '>' || key == KEY_RIGHT);
    else if (key == 'b')
        live_next_grouping(view);
    else if (key == 'a')
        view->wants_whole_run = !view->wants_whole_run;
    else if (key == ' ')
        watch->is_paused = !watch->is_paused;
    else if (key == '/')
        watch->is_typing = true;
    else if (key == 'q')
        watch->is_done = true;
    live_refresh(view);
}

/* The others are printed when the view closes. */
static char *first_notice(const struct profile *profile)
{
    struct notices notices = notices_of(profile);
    char *first = notices.count ? format_text("%s", notices.items[0]) : NULL;
    notices_free(&notices);
    return first;
}

/* After an error, such as the launcher's removal of an ended run, the last figures stay. */
static void read_again(struct watch *watch)
{
    struct readings *readings = watch->view.readings;
    struct error *error = readings_take(readings);
    free(watch->warning);
    if (error) {
        watch->warning = format_text("No longer updating: %s", error->message);
        watch->view.wants_whole_run |= !watch->view.is_stale;
    } else {
        watch->warning = first_notice(readings->whole);
    }
    watch->view.is_stale = error;
    error_free(error);
    live_refresh(&watch->view);
}

static void run(struct watch *watch, uint64_t period_ns)
{
    uint64_t due_ns = watch->view.readings->read_at_ns + period_ns;
    /* A terminal that has hung up is no longer one. */
    while (!watch->is_done && isatty(STDIN_FILENO)) {
        uint64_t now_ns = clock_now_ns();
        if (now_ns >= due_ns && !watch->is_paused) {
            read_again(watch);
            uint64_t least_ns = (clock_now_ns() - now_ns) * IDLE_FACTOR;
            due_ns = now_ns + (period_ns > least_ns ? period_ns : least_ns);
        }
        draw(watch);
        uint64_t wait_ms = saturating_difference(due_ns, clock_now_ns()) / NS_PER_MS + 1;
        timeout(watch->is_paused ? -1 : (int)wait_ms);
        int key = getch();
        if (key != ERR)
            obey(watch, key);
    }
}

static struct error *show(struct watch *watch, uint64_t period_ns)
{
    setlocale(LC_CTYPE, "");
    SCREEN *screen = newterm(NULL, stdout, stdin);
    if (!screen)
        return error_new("--watch does not know this kind of terminal; set TERM, say to xterm");
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    set_escdelay(ESCAPE_DELAY_MS);
    run(watch, period_ns);
    endwin();
    delscreen(screen);
    return NULL;
}

struct error *screen_watch(struct readings *readings, struct names *names, uint64_t period_ns)
{
    struct watch watch = { .view = { .readings = readings,
                                     .names = names,
                                     .query = *names->query,
                                     .sort = names->query->sort },
                           .warning = first_notice(readings->whole) };
    live_refresh(&watch.view);
    const char *sort = watch.view.sort;
    struct error *error = sort && table_find_column(&watch.view.table, sort) == SIZE_MAX
                              ? error_new("--sort: the live view has no column '%s'", sort)
                              : show(&watch, period_ns);
    live_free(&watch.view);
    free(watch.warning);
    return error;
}
