#include "launcher/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 65536 };

bool replay_open(struct replay *replay, bool several_runs)
{
    struct stat input;

    *replay = (struct replay){ .file_start = -1, .feed = -1 };
    if (!several_runs || fstat(STDIN_FILENO, &input) != 0)
        return true;
    if (S_ISREG(input.st_mode))
        replay->file_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (!S_ISFIFO(input.st_mode) && !S_ISSOCK(input.st_mode))
        return true;
    replay->copy = tmpfile();
    return replay->copy && fcntl(fileno(replay->copy), F_SETFD, FD_CLOEXEC) == 0;
}

void replay_close(struct replay *replay)
{
    if (replay->copy)
        fclose(replay->copy);
}

static void close_feed_at_end(struct replay *replay)
{
    if (replay->failure || (replay->ended && replay->fed_bytes == replay->copied_bytes))
        replay_end_run(replay);
}

int replay_begin_run(struct replay *replay)
{
    int ends[2];

    if (replay->file_start >= 0 && lseek(STDIN_FILENO, replay->file_start, SEEK_SET) < 0)
        return -1;
    if (!replay->copy)
        return STDIN_FILENO;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    replay->feed = ends[1];
    replay->fed_bytes = 0;
    close_feed_at_end(replay);
    return ends[0];
}

void replay_end_run(struct replay *replay)
{
    if (replay->feed >= 0)
        close(replay->feed);
    replay->feed = -1;
}

struct pollfd replay_awaited(const struct replay *replay)
{
    if (replay->feed >= 0 && replay->fed_bytes == replay->copied_bytes)
        return (struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN };
    return (struct pollfd){ .fd = replay->feed, .events = POLLOUT };
}

static void copy_more(struct replay *replay, char *chunk)
{
    ssize_t length = read(STDIN_FILENO, chunk, CHUNK_BYTES);

    replay->ended = length == 0;
    if (length < 0 && errno != EAGAIN)
        replay->failure = errno;
    if (length <= 0)
        return;
    if (fwrite(chunk, length, 1, replay->copy) == 1 && fflush(replay->copy) == 0)
        replay->copied_bytes += length;
    else
        replay->failure = errno;
}

static void feed_more(struct replay *replay, char *chunk)
{
    ssize_t length = pread(fileno(replay->copy), chunk, CHUNK_BYTES, replay->fed_bytes);

    if (length > 0)
        length = write(replay->feed, chunk, length);
    if (length >= 0)
        replay->fed_bytes += length;
    else if (errno == EPIPE)
        replay_end_run(replay);
    else if (errno != EAGAIN)
        replay->failure = errno;
}

void replay_step(struct replay *replay)
{
    char chunk[CHUNK_BYTES];

    if (replay->fed_bytes == replay->copied_bytes)
        copy_more(replay, chunk);
    else
        feed_more(replay, chunk);
    close_feed_at_end(replay);
}
