#include "support/os.h"

#include "support/numbers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* MinGW has the rest of the POSIX that this file uses. */
#ifdef _WIN32

#include <utime.h>
#include <windows.h>

static long processor_count(void)
{
    return pthread_num_processors_np();
}

static bool make_directory(const char *path)
{
    return mkdir(path) == 0 || errno == EEXIST;
}

static bool move_over(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0;
}

static bool find_plain_file(const char *path, awi_file_facts *found)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    *found = (awi_file_facts){(uint64_t)facts.st_size, (double)facts.st_mtime};
    return true;
}

/* Access lists are not examined. Those of the default directory, in the profile, are private. */
bool awi_is_private_directory(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

void awi_touch_file(const char *path)
{
    utime(path, NULL);
}

char *awi_user_cache_dir(void)
{
    const char *const base = getenv("LOCALAPPDATA");
    return base && *base ? awi_format("%s/anywarp", base) : NULL;
}

char *awi_user_settings_dir(void)
{
    const char *const base = getenv("APPDATA");
    return base && *base ? awi_format("%s/anywarp", base) : NULL;
}

#else

static long processor_count(void)
{
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static bool make_directory(const char *path)
{
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

static bool move_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

static bool find_plain_file(const char *path, awi_file_facts *found)
{
    struct stat facts;
    if (lstat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    *found = (awi_file_facts){(uint64_t)facts.st_size, seconds_of(facts.st_mtim)};
    return true;
}

bool awi_is_private_directory(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

void awi_touch_file(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

static char *xdg_dir(const char *variable, const char *in_home)
{
    const char *const base = getenv(variable);
    if (base && *base)
        return awi_format("%s/anywarp", base);
    const char *const home = getenv("HOME");
    return home && *home ? awi_format("%s/%s/anywarp", home, in_home) : NULL;
}

char *awi_user_cache_dir(void)
{
    return xdg_dir("XDG_CACHE_HOME", ".cache");
}

char *awi_user_settings_dir(void)
{
    return xdg_dir("XDG_CONFIG_HOME", ".config");
}

#endif

struct awi_lock {
    pthread_mutex_t mutex;
};

awi_lock *awi_lock_new(void)
{
    awi_lock *const lock = malloc(sizeof *lock);
    if (lock)
        pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void awi_lock_free(awi_lock *lock)
{
    if (lock)
        pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void awi_lock_acquire(awi_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

bool awi_lock_try(awi_lock *lock)
{
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

void awi_lock_release(awi_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

awi_lock *awi_process_lock(void)
{
    static awi_lock lock = {PTHREAD_MUTEX_INITIALIZER};
    return &lock;
}

double awi_seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds_of(now);
}

void awi_sleep(double seconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

int awi_read_file(const char *path, size_t limit, awi_text *text)
{
    FILE *const file = fopen(path, "rb");
    if (!file)
        return errno;
    char block[4096];
    size_t total = 0;
    for (size_t got = sizeof block; got == sizeof block && total <= limit; total += got) {
        got = fread(block, 1, sizeof block, file);
        awi_append(text, block, got);
    }
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    if (text->failed)
        return ENOMEM;
    return total > limit ? EFBIG : error;
}

bool awi_replace_file(const char *path, const void *bytes, size_t size)
{
    char *const temporary = awi_format("%s.XXXXXX", path);
    const int file = temporary ? mkstemp(temporary) : -1;
    bool replaced = false;
    if (file >= 0) {
        const bool written = size <= INT_MAX && write(file, bytes, (unsigned)size) == (ssize_t)size;
        replaced = close(file) == 0 && written && move_over(temporary, path);
        if (!replaced)
            remove(temporary);
    }
    free(temporary);
    return replaced;
}

bool awi_make_directories(const char *path)
{
    char *const prefix = awi_format("%s/", path);
    if (!prefix)
        return false;
    bool made = false;
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = make_directory(prefix);
        *slash = '/';
    }
    free(prefix);
    return made;
}

void awi_list_files(const char *dir,
                    void (*visit)(void *data, const char *name, awi_file_facts facts), void *data)
{
    DIR *const listing = opendir(dir);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *const path = awi_format("%s/%s", dir, entry->d_name);
        awi_file_facts facts;
        if (path && find_plain_file(path, &facts))
            visit(data, entry->d_name, facts);
        free(path);
    }
    closedir(listing);
}

bool awi_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

enum { MOST_WORKERS = 15 };

struct awi_workers {
    pthread_mutex_t mutex;
    pthread_cond_t has_work, is_done;
    pthread_t threads[MOST_WORKERS];
    size_t thread_count;
    awi_shared_work *work;
    void *data;
    /* Written under the mutex, and polled without it. */
    atomic_size_t shares, taken, done;
    atomic_bool is_closing;
};

static bool has_news(const awi_workers *workers)
{
    return workers->taken < workers->shares || workers->is_closing;
}

static bool has_finished(const awi_workers *workers)
{
    return workers->done == workers->shares;
}

/* Waking a thread takes as long as copying a megabyte, so a wait first polls for a moment. As
 * with pthread_cond_wait(), the mutex is held before and after, and the wait may end early. */
static void wait_for(bool (*holds)(const awi_workers *), awi_workers *workers,
                     pthread_cond_t *signal)
{
    pthread_mutex_unlock(&workers->mutex);
    for (const double end = awi_seconds_now() + 200e-6; !holds(workers) && awi_seconds_now() < end;)
        sched_yield();
    pthread_mutex_lock(&workers->mutex);
    if (!holds(workers))
        pthread_cond_wait(signal, &workers->mutex);
}

/* Takes shares while there are any. The mutex is held, except during the work. */
static void do_shares(awi_workers *workers)
{
    while (workers->taken < workers->shares) {
        const size_t share = workers->taken++;
        pthread_mutex_unlock(&workers->mutex);
        workers->work(workers->data, share, workers->shares);
        pthread_mutex_lock(&workers->mutex);
        if (++workers->done == workers->shares)
            pthread_cond_signal(&workers->is_done);
    }
}

static void *serve(void *opaque)
{
    awi_workers *const workers = opaque;
    pthread_mutex_lock(&workers->mutex);
    for (do_shares(workers); !workers->is_closing; do_shares(workers))
        wait_for(has_news, workers, &workers->has_work);
    pthread_mutex_unlock(&workers->mutex);
    return NULL;
}

awi_workers *awi_workers_new(size_t most)
{
    awi_workers *const workers = calloc(1, sizeof *workers);
    if (!workers)
        return NULL;
    pthread_mutex_init(&workers->mutex, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->is_done, NULL);
    /* The caller's thread works too. */
    const uint64_t wanted = awi_min(awi_min((uint64_t)processor_count(), most) - 1, MOST_WORKERS);
    while (workers->thread_count < wanted &&
           pthread_create(&workers->threads[workers->thread_count], NULL, serve, workers) == 0)
        workers->thread_count++;
    return workers;
}

void awi_workers_free(awi_workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->mutex);
    workers->is_closing = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->mutex);
    for (size_t i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->has_work);
    pthread_cond_destroy(&workers->is_done);
    pthread_mutex_destroy(&workers->mutex);
    free(workers);
}

void awi_share_work(awi_workers *workers, uint64_t wanted, awi_shared_work *work, void *data)
{
    pthread_mutex_lock(&workers->mutex);
    workers->work = work;
    workers->data = data;
    workers->shares = awi_max(wanted, 1);
    workers->taken = workers->done = 0;
    if (wanted > 1)
        pthread_cond_broadcast(&workers->has_work);
    for (do_shares(workers); !has_finished(workers);)
        wait_for(has_finished, workers, &workers->is_done);
    pthread_mutex_unlock(&workers->mutex);
}
