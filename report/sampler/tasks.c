#include "sampler/tasks.h"

#include <libiberty/hashtab.h>
#include <stdio.h>

static hashval_t hash_task(const void *tid)
{
    return *(const uint32_t *)tid;
}

static int is_same_task(const void *left, const void *right)
{
    return *(const uint32_t *)left == *(const uint32_t *)right;
}

static void free_task(void *item)
{
    struct task *task = item;
    if (!--task->image->task_count)
        space_free(&task->image->space);
    free(task);
}

void tasks_init(struct tasks *tasks)
{
    *tasks = (struct tasks){ .by_tid = htab_create(0, hash_task, is_same_task, free_task) };
}

void tasks_free(struct tasks *tasks)
{
    htab_delete(tasks->by_tid);
    ARRAY_EACH (image, tasks->images)
        free(*image);
    ARRAY_FREE(tasks->images);
    code_files_free(&tasks->files);
}

static struct image *add_image(struct tasks *tasks, const struct event *event)
{
    struct image *image = allocate(1, sizeof *image);
    image->pid = event->pid;
    image->start_unix_ns = event->unix_ns;
    image->end_unix_ns = UINT64_MAX;
    ARRAY_PUSH(tasks->images, image);
    return image;
}

/* Replaces any task with the same ID. */
static struct task *add_task(struct tasks *tasks, uint32_t tid, struct image *image,
                             const char *name)
{
    struct task *task = allocate(1, sizeof *task);
    *task = (struct task){ .tid = tid, .image = image, .sampled_thread = NO_INDEX };
    snprintf(task->name, sizeof task->name, "%s", name);
    image->task_count++;
    htab_remove_elt(tasks->by_tid, &tid);
    *htab_find_slot(tasks->by_tid, task, INSERT) = task;
    return task;
}

static struct task *follow_fork(struct tasks *tasks, const struct event *event)
{
    const struct task *parent = htab_find(tasks->by_tid, &event->parent_tid);
    if (!parent)
        return NULL;
    struct image *image = parent->image;
    if (event->pid != image->pid) {
        image = add_image(tasks, event);
        image->is_forked = true;
        image->space = space_copy(&parent->image->space);
    }
    return add_task(tasks, event->tid, image, parent->name);
}

static struct task *follow_exec(struct tasks *tasks, const struct event *event,
                                const struct task *before)
{
    struct image *image = add_image(tasks, event);
    if (before) {
        image->before_exec = before->image;
        before->image->end_unix_ns = event->unix_ns;
    }
    return add_task(tasks, event->tid, image, event->name);
}

struct task *tasks_follow(struct tasks *tasks, const struct event *event)
{
    struct task *task = htab_find(tasks->by_tid, &event->tid);
    if (event->kind == EVENT_FORK)
        return follow_fork(tasks, event);
    if (event->kind == EVENT_EXEC)
        return follow_exec(tasks, event, task);
    if (!task)
        return NULL;
    struct image *image = task->image;
    if (event->kind == EVENT_EXIT) {
        image->has_exited = image->task_count == 1;
        if (image->has_exited)
            image->end_unix_ns = event->unix_ns;
        htab_remove_elt(tasks->by_tid, &event->tid);
        return NULL;
    }
    if (event->kind == EVENT_NAME)
        snprintf(task->name, sizeof task->name, "%s", event->name);
    if (event->kind == EVENT_MAP) {
        space_map(&image->space, &tasks->files, &event->map);
        if (image->before_exec && !image->before_exec->is_forked)
            image->before_exec->was_restarted =
                image->before_exec->space.program == image->space.program;
    }
    return task;
}
