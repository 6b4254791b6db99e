/* Preloaded. As a process exits, appends what the kernel and malloc know of it to ./states. */
#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static void copy_file(int to, const char *path)
{
    char text[8192];
    int from = open(path, O_RDONLY);
    dprintf(to, "%.*s", (int)read(from, text, sizeof text), text);
    close(from);
}

__attribute__((destructor)) static void write_state(void)
{
    struct rusage usage;
    struct mallinfo2 heap = mallinfo2();
    int states = open("states", O_WRONLY | O_CREAT | O_APPEND, 0600);

    getrusage(RUSAGE_SELF, &usage);
    copy_file(states, "/proc/self/status");
    dprintf(states, "HeapKb:\t%zu\nMappedHeapKb:\t%zu\nFaults:\t%ld\nDescriptors:\t",
            heap.arena / 1024, heap.hblkhd / 1024, usage.ru_minflt + usage.ru_majflt);
    DIR *descriptors = opendir("/proc/self/fd");
    for (struct dirent *entry; (entry = readdir(descriptors));)
        dprintf(states, "%s ", entry->d_name);
    closedir(descriptors);
    dprintf(states, "\n");
    copy_file(states, "/proc/self/limits");
    dprintf(states, "\n");
    close(states);
}
