#include "runtime/disk_cache.h"

#include "support/hash.h"
#include "support/numbers.h"
#include "support/os.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRY_BYTES = 64 << 20, KEY_DIGITS = 16 };

/* An entry is a checksum and then the binary. Seeding the checksum with the key also catches an
 * entry under the wrong name. */
typedef uint64_t checksum;

static char *entry_path(const char *dir, uint64_t key)
{
    return awi_format("%s/%016" PRIx64 ".bin", dir, key);
}

bool awi_cache_load(const char *dir, uint64_t key, awi_text *binary)
{
    char *const path = entry_path(dir, key);
    awi_text entry = {0};
    bool whole = false;
    if (path && awi_is_private_directory(dir) &&
        awi_read_file(path, MAX_ENTRY_BYTES, &entry) == 0 && entry.length > sizeof(checksum)) {
        const char *const payload = entry.chars + sizeof(checksum);
        const size_t size = entry.length - sizeof(checksum);
        const checksum sum = awi_hash(key, payload, size);
        whole = memcmp(entry.chars, &sum, sizeof sum) == 0;
        if (whole) {
            awi_append(binary, payload, size);
            awi_touch_file(path);
        }
    }
    awi_text_free(&entry);
    free(path);
    return whole && !binary->failed;
}

/* An entry, or the temporary file of one, which a process that died may have left. The directory is
 * the user's choice, so anything else in it is theirs. */
static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           (strcmp(name + KEY_DIGITS, ".bin") == 0 ||
            (strncmp(name + KEY_DIGITS, ".bin.", strlen(".bin.")) == 0 &&
             strlen(name + KEY_DIGITS) == strlen(".bin.XXXXXX")));
}

typedef struct listed_entry {
    char name[KEY_DIGITS + sizeof ".bin.XXXXXX"];
    awi_file_facts facts;
} listed_entry;

/* `list` is an awi_text of listed_entry. */
static void list_entry(void *list, const char *name, awi_file_facts facts)
{
    listed_entry entry = {.facts = facts};
    if (is_ours(name)) {
        memcpy(entry.name, name, strlen(name));
        awi_append(list, (const char *)&entry, sizeof entry);
    }
}

static int newest_first(const void *a, const void *b)
{
    const double first = ((const listed_entry *)a)->facts.modified,
                 second = ((const listed_entry *)b)->facts.modified;
    return (first < second) - (first > second);
}

static void evict(const char *dir, uint64_t limit)
{
    awi_text list = {0};
    awi_list_files(dir, list_entry, &list);
    listed_entry *const entries = (void *)list.chars;
    const size_t count = list.length / sizeof *entries;
    if (count)
        qsort(entries, count, sizeof *entries, newest_first);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += entries[i].facts.bytes;
        char *const path = bytes > limit ? awi_format("%s/%s", dir, entries[i].name) : NULL;
        if (path)
            remove(path);
        free(path);
    }
    awi_text_free(&list);
}

bool awi_cache_store(const char *dir, uint64_t limit, uint64_t key, const void *binary, size_t size)
{
    /* An entry over the limit would only evict the others, and then itself. */
    if (sizeof(checksum) + size > awi_min(limit, MAX_ENTRY_BYTES))
        return true;
    char *const path = entry_path(dir, key);
    const checksum sum = awi_hash(key, binary, size);
    awi_text entry = {0};
    awi_append(&entry, (const char *)&sum, sizeof sum);
    awi_append(&entry, binary, size);
    const bool written = path && !entry.failed && awi_make_directories(dir) &&
                         awi_is_private_directory(dir) &&
                         awi_replace_file(path, entry.chars, entry.length);
    awi_text_free(&entry);
    free(path);
    if (written)
        evict(dir, limit);
    return written;
}
