#include "plan/plan_server.h"

#include "plan/plan_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A message is one of these letters and then text. The server sends ANSWER_UNMATCHED if need be,
   ANSWER_READY, and once the launcher stops writing ANSWER_DONE; or at any point ANSWER_FAILED. */
enum { ANSWER_UNMATCHED = 'u', ANSWER_READY = 'r', ANSWER_DONE = 'd', ANSWER_FAILED = 'f' };
enum { MAX_MESSAGE_BYTES = 16384 };

static void say(int socket, char kind, const char *text, const char *ending)
{
    char *message = format_text("%c%s%s", kind, text, ending);
    send(socket, message, strnlen(message, MAX_MESSAGE_BYTES), MSG_NOSIGNAL);
    free(message);
}

static struct error *answer_requests(int socket, struct plan_folder *folder,
                                     struct planner *planner, const struct search_paths *paths)
{
    for (;;) {
        struct pollfd events[] = { { .fd = socket, .events = POLLIN },
                                   { .fd = folder->requests, .events = POLLIN } };
        if (poll(events, LENGTH_OF(events), -1) < 0 && errno != EINTR)
            return error_from_errno("cannot wait for requests for plans");
        if (events[0].revents)
            return NULL;
        if (events[1].revents)
            TRY(plan_folder_answer(folder, &planner->selection, paths));
    }
}

static struct error *serve(int socket, struct plan_folder *folder, struct planner *planner,
                           const struct search_paths *paths)
{
    const struct selection *selection = &planner->selection;
    TRY(plan_folder_make(folder));
    TRY(plan_folder_fill(folder, planner));
    const char *unmatched = selection_unmatched(selection);
    if (unmatched && !load_set_may_grow(&planner->files))
        return planner_check(planner);
    if (unmatched)
        say(socket, ANSWER_UNMATCHED, unmatched, "");
    say(socket, ANSWER_READY, folder->path, "/");

    TRY(answer_requests(socket, folder, planner, paths));
    if (selection_unmatched(selection))
        ARRAY_EACH (path, folder->served_paths)
            load_set_add(&planner->files, *path);
    return planner_check(planner);
}

static _Noreturn void become_server(int socket, const char *globs, const struct search_paths *paths,
                                    const char *const *programs)
{
    /* Signals for the job are not for it, and it must not keep the job's pipes open. */
    setsid();
    signal(SIGXFSZ, SIG_IGN);
    int null = open("/dev/null", O_RDWR);
    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);

    struct planner planner;
    struct plan_folder folder;
    planner_init(&planner, globs, paths);
    while (*programs)
        load_set_add(&planner.files, *programs++);
    struct error *error = serve(socket, &folder, &planner, paths);
    plan_folder_remove(&folder);
    say(socket, error ? ANSWER_FAILED : ANSWER_DONE, error ? error->message : "", "");
    _exit(0);
}

static struct error *await(struct plan_server *server, char kind)
{
    char message[MAX_MESSAGE_BYTES + 1];
    do {
        ssize_t got = TEMP_FAILURE_RETRY(recv(server->socket, message, MAX_MESSAGE_BYTES, 0));
        if (got <= 0)
            return error_new("--functions: the planner died, so some functions were not profiled");
        message[got] = '\0';
        if (*message == ANSWER_FAILED)
            return error_new("%s", message + 1);
        if (*message == ANSWER_UNMATCHED)
            server->unmatched_glob = format_text("%s", message + 1);
        else if (*message == ANSWER_READY)
            server->folder = format_text("%s", message + 1);
    } while (*message != kind);
    return NULL;
}

static void release(struct plan_server *server)
{
    close(server->socket);
    if (server->pid > 0)
        waitpid(server->pid, NULL, 0);
    free(server->folder);
    free(server->unmatched_glob);
    *server = (struct plan_server){ 0 };
}

struct error *plan_server_start(struct plan_server *server, const char *globs,
                                const struct search_paths *paths, const char *const *programs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return error_from_errno("cannot start the planner");
    *server = (struct plan_server){ .pid = fork(), .socket = ends[0] };
    if (server->pid == 0) {
        close(ends[0]);
        become_server(ends[1], globs, paths, programs);
    }
    struct error *error = server->pid < 0 ? error_from_errno("cannot start the planner") : NULL;
    close(ends[1]);
    if (!error)
        error = await(server, ANSWER_READY);
    if (error)
        release(server);
    return error;
}

struct error *plan_server_stop(struct plan_server *server)
{
    if (!server->pid)
        return NULL;
    shutdown(server->socket, SHUT_WR);
    struct error *error = await(server, ANSWER_DONE);
    release(server);
    return error;
}
