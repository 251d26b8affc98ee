/* What the library asks of the operating system beyond C11, except for process.h. */
#ifndef AWI_SUPPORT_OS_H
#define AWI_SUPPORT_OS_H

#include "support/text.h"

typedef struct awi_lock awi_lock;

/* NULL if memory ran out. */
awi_lock *awi_lock_new(void);
void awi_lock_free(awi_lock *lock);
void awi_lock_acquire(awi_lock *lock);
bool awi_lock_try(awi_lock *lock);
void awi_lock_release(awi_lock *lock);

/* Guards what contexts share. No other lock is taken, and nothing waits, while it is held. */
awi_lock *awi_process_lock(void);

/* Threads that sleep until there is work to share. */
typedef struct awi_workers awi_workers;
typedef void awi_shared_work(void *data, size_t share, size_t shares);

/* With the caller's thread, there is one for each processor, up to `most` and up to 16.
 * NULL if memory ran out; NULL may be freed. */
awi_workers *awi_workers_new(size_t most);
void awi_workers_free(awi_workers *workers);

/* Calls `work` once for each of `wanted` shares, or for one if that is 0, and waits for them. */
void awi_share_work(awi_workers *workers, uint64_t wanted, awi_shared_work *work, void *data);

/* A clock that never runs backwards. */
double awi_seconds_now(void);

/* Sleeps for about `seconds`, which is below 1. */
void awi_sleep(double seconds);

bool awi_file_exists(const char *path);

/* Appends a file to `text`. Returns 0 or an errno value: EFBIG if it is longer than `limit`. */
int awi_read_file(const char *path, size_t limit, awi_text *text);

/* Writes a file that only this user can read. Other processes see all of it or none. */
bool awi_replace_file(const char *path, const void *bytes, size_t size);

/* Makes a directory, and its parents, that only this user can enter. */
bool awi_make_directories(const char *path);

/* Whether `path` is a directory of this user's that no other can write. */
bool awi_is_private_directory(const char *path);

typedef struct awi_file_facts {
    uint64_t bytes;
    double modified; /* In seconds. */
} awi_file_facts;

/* Calls `visit` for each regular file in the directory. */
void awi_list_files(const char *dir,
                    void (*visit)(void *data, const char *name, awi_file_facts facts), void *data);

/* Sets a file's modification time to the present. */
void awi_touch_file(const char *path);

/* This user's cache directory for anywarp, to be freed; NULL if there is none. */
char *awi_user_cache_dir(void);

/* The same for settings, which no one clears to make room. */
char *awi_user_settings_dir(void);

#endif
