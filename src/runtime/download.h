/* Putting items that have come from the device into the caller's memory. Other threads may be using
 * every byte there that the call did not write, so none of those is stored to. */
#ifndef AWI_RUNTIME_DOWNLOAD_H
#define AWI_RUNTIME_DOWNLOAD_H

#include <anywarp/base.h>

/* `count` items of `size` bytes, `spacing` apart on both sides. What lies between is left alone. */
typedef struct awi_download {
    cl_mem buffer;
    uint64_t offset;
    char *host;
    uint64_t count, size, spacing;
    /* NULL if the kernels wrote every item. Otherwise what the buffer held before they ran, laid
     * out as `host` is: only the bytes that differ from it are stored. */
    const char *before;
} awi_download;

/* From the first item's start to the last one's end. There must be an item. */
static inline uint64_t awi_download_span(awi_download download)
{
    return (download.count - 1) * download.spacing + download.size;
}

/* Up to `most` items from item `first`, which exists. */
awi_download awi_download_part(awi_download download, uint64_t first, uint64_t most);

/* `arrived` holds the download's span of the buffer. */
void awi_store_download(awi_download download, const char *arrived);

#endif
