#include "runtime/disk_cache.h"

#include "support/hash.h"
#include "support/os.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRY_BYTES = 64 << 20 };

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
    if (path && awi_read_file(path, MAX_ENTRY_BYTES, &entry) == 0 &&
        entry.length > sizeof(checksum)) {
        const char *const payload = entry.chars + sizeof(checksum);
        const size_t size = entry.length - sizeof(checksum);
        const checksum sum = awi_hash(key, payload, size);
        whole = memcmp(entry.chars, &sum, sizeof sum) == 0;
        if (whole)
            awi_append(binary, payload, size);
    }
    awi_text_free(&entry);
    free(path);
    return whole && !binary->failed;
}

void awi_cache_store(const char *dir, uint64_t key, const void *binary, size_t size)
{
    char *const path = entry_path(dir, key);
    const checksum sum = awi_hash(key, binary, size);
    awi_text entry = {0};
    awi_append(&entry, (const char *)&sum, sizeof sum);
    awi_append(&entry, binary, size);
    if (path && !entry.failed && entry.length <= MAX_ENTRY_BYTES && awi_make_directories(dir))
        awi_replace_file(path, entry.chars, entry.length);
    awi_text_free(&entry);
    free(path);
}
