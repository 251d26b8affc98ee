#include "support/process.h"

#include "support/error.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct running_thread {
    struct running_thread *next;
    awi_thread number;
} running_thread;

static pthread_once_t first_use = PTHREAD_ONCE_INIT;
static bool was_forked;

/* A thread's value for the key is its entry, which the key's destructor takes off the list. */
static pthread_key_t exit_key;
static bool has_exit_key;

static pthread_mutex_t threads_mutex = PTHREAD_MUTEX_INITIALIZER; /* Guards these two. */
static running_thread *running;
static awi_thread latest_number;

static void note_exit(void *entry)
{
    /* The mutex may have been held at the fork. */
    if (was_forked)
        return;
    pthread_mutex_lock(&threads_mutex);
    running_thread **link = &running;
    while (*link != entry)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&threads_mutex);
    free(entry);
}

#ifndef _WIN32
static void note_fork(void)
{
    was_forked = true;
}
#endif

static void start_watching(void)
{
#ifndef _WIN32
    pthread_atfork(NULL, NULL, note_fork);
#endif
    has_exit_key = pthread_key_create(&exit_key, note_exit) == 0;
}

/* A thread that outlives the library must not call into it as it exits. */
__attribute__((destructor)) static void stop_watching(void)
{
    if (has_exit_key)
        pthread_key_delete(exit_key);
    has_exit_key = false;
}

aw_status awi_check_process(void)
{
    pthread_once(&first_use, start_watching);
    return was_forked ? awi_fail(AW_ERROR_UNSUPPORTED,
                                 "this process was forked after anywarp was first used, and OpenCL "
                                 "does not work in such a child; fork before the first call, or "
                                 "exec after the fork")
                      : AW_OK;
}

awi_thread awi_this_thread(void)
{
    static _Thread_local awi_thread number;
    if (number)
        return number;
    /* Without memory for an entry, the thread counts as having exited. */
    running_thread *const entry = has_exit_key ? malloc(sizeof *entry) : NULL;
    pthread_mutex_lock(&threads_mutex);
    number = ++latest_number;
    if (entry && pthread_setspecific(exit_key, entry) == 0) {
        *entry = (running_thread){running, number};
        running = entry;
    } else {
        free(entry);
    }
    pthread_mutex_unlock(&threads_mutex);
    return number;
}

bool awi_is_running(awi_thread thread)
{
    pthread_mutex_lock(&threads_mutex);
    const running_thread *entry = running;
    while (entry && entry->number != thread)
        entry = entry->next;
    pthread_mutex_unlock(&threads_mutex);
    return entry != NULL;
}
