/* Moves known numbers of bytes to files in the current folder, by many routes. */
#include "scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static int create(const char *name)
{
    int descriptor = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
    CHECK(descriptor >= 0);
    return descriptor;
}

static void put(int descriptor, int calls)
{
    while (calls--)
        CHECK(write(descriptor, "abc", 3) == 3);
}

/* Every file gets the number that the one before it had. */
static void reuse(void)
{
    int descriptor = create("first");
    put(descriptor, 5000);
    close(descriptor);
    put(create("after-close"), 2);
    syscall(SYS_close, descriptor);
    FILE *stream = fopen("stream", "w");
    CHECK(stream && fileno(stream) == descriptor);
    for (int i = 0; i < 100; i++)
        fprintf(stream, "%03d", i);
    fclose(stream);
    put(create("after-fclose"), 4);
    dup2(create("after-dup2"), descriptor);
    put(descriptor, 5);
    put(dup(descriptor), 1);
    closefrom(descriptor);
    put(create("after-closefrom"), 7);
}

static void read_lines(void)
{
    char *line = NULL;
    size_t room = 0;
    FILE *stream = fopen("first", "r");
    while (stream && getline(&line, &room, stream) > 0)
        ;
    free(line);
}

static void inherit(char *program)
{
    int descriptor = create("inherited"), other = create("of-vfork-child");
    put(descriptor, 1);
    if (!fork()) {
        put(dup2(descriptor, STDOUT_FILENO), 10);
        execl(program, program, "print", NULL);
    }
    CHECK(wait(NULL) > 0);
    /* NOLINTBEGIN(clang-analyzer-*vfork,clang-analyzer-unix.Vfork): it is the subject. */
    if (!vfork()) {
        put(dup2(other, descriptor), 2);
        _exit(0);
    }
    /* NOLINTEND(clang-analyzer-*vfork,clang-analyzer-unix.Vfork) */
    put(descriptor, 1000);
}

static void miss(void)
{
    struct stat status;
    CHECK(!mkdir("folder", 0700));
    int folder = open("folder", O_RDONLY);
    for (int i = 0; i < 1000; i++) {
        CHECK(open("missing", O_RDONLY) < 0 && errno == ENOENT);
        CHECK(stat(".//missing", &status) < 0 && errno == ENOENT);
        CHECK(!fopen("missing", "r") && errno == ENOENT);
        CHECK(faccessat(folder, "missing", F_OK, 0) < 0 && errno == ENOENT);
    }
    CHECK(!chdir("folder") && access("missing", F_OK) < 0);
}

static void misuse(void)
{
    size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(pages, 'x', 2 * page);
    CHECK(!mprotect(pages + 2 * page, page, PROT_NONE));
    CHECK(access(pages + 2 * page, F_OK) < 0 && errno == EFAULT);
    CHECK(access(pages + 2 * page - 9, F_OK) < 0 && errno == EFAULT);
    CHECK(access(pages, F_OK) < 0 && errno == ENAMETOOLONG);
    CHECK(write(-100, "", 1) < 0 && write(1 << 30, "", 1) < 0 && errno == EBADF);
    FILE *memory = open_memstream(&pages, &page);
    errno = EDOM;
    CHECK(fprintf(memory, "%zu", page) > 0 && !fflush(NULL) && errno == EDOM);
}

static void search(void)
{
    char name[32];
    for (int i = 0; i < 1000000; i++) {
        snprintf(name, sizeof name, "no/%d", i);
        CHECK(access(name, F_OK) < 0);
    }
    put(create("late"), 3);
}

static void *churn(void *unused)
{
    static int threads;
    char name[32];
    snprintf(name, sizeof name, "thread-%d", __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED));
    for (int i = 0; i < 2000; i++) {
        int descriptor = create(name);
        put(descriptor, 2);
        close(descriptor);
    }
    return unused;
}

/* The wait begins inside the call, so no delay before it can make it shorter. */
static void stall(void)
{
    struct timeval patience = { .tv_usec = 300000 };
    int ends[2];
    char byte;
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    CHECK(!setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience));
    for (int i = 0; i < 2; i++)
        CHECK(read(i ? ends[0] : open("/dev/null", O_RDONLY), &byte, 1) <= 0);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    if (chosen(argv, "reuse"))
        reuse();
    else if (chosen(argv, "lines"))
        read_lines();
    else if (chosen(argv, "inherit"))
        inherit(argv[0]);
    else if (chosen(argv, "miss"))
        miss();
    else if (chosen(argv, "misuse"))
        misuse();
    else if (chosen(argv, "search"))
        search();
    else if (chosen(argv, "churn"))
        in_threads(churn, 4);
    else if (chosen(argv, "stall"))
        stall();
    else
        printf("%0300d", argc);
    return 0;
}
