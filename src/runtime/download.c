#include "runtime/download.h"

#include "support/numbers.h"

#include <string.h>

awi_download awi_download_part(awi_download download, uint64_t first, uint64_t most)
{
    const uint64_t skipped = first * download.spacing;
    download.count = awi_min(download.count - first, most);
    download.offset += skipped;
    download.host += skipped;
    if (download.before)
        download.before += skipped;
    return download;
}

/* Bytes that are the same go to a sink, since a branch on each would be hard to predict. */
static void store_changed_bytes(char *host, const char *now, const char *before, size_t bytes)
{
    char sink;
    for (size_t i = 0; i < bytes; i++)
        *(now[i] != before[i] ? host + i : &sink) = now[i];
}

static bool has_zero_byte(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    return (word - ones) & ~word & ones << 7;
}

static void store_changes(char *host, const char *now, const char *before, size_t bytes)
{
    size_t done = 0;
    for (uint64_t word, old; bytes - done >= sizeof word; done += sizeof word) {
        memcpy(&word, now + done, sizeof word);
        memcpy(&old, before + done, sizeof old);
        if (!has_zero_byte(word ^ old))
            memcpy(host + done, &word, sizeof word);
        else if (word != old)
            store_changed_bytes(host + done, now + done, before + done, sizeof word);
    }
    store_changed_bytes(host + done, now + done, before + done, bytes - done);
}

void awi_store_download(awi_download download, const char *arrived)
{
    if (download.spacing == download.size) {
        download.size *= download.count;
        download.count = 1;
    }
    for (uint64_t i = 0, at = 0; i < download.count; i++, at += download.spacing)
        if (download.before)
            store_changes(download.host + at, arrived + at, download.before + at, download.size);
        else
            memcpy(download.host + at, arrived + at, download.size);
}
