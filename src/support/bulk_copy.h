#ifndef AWI_BULK_COPY_H
#define AWI_BULK_COPY_H

#include <stddef.h>

/* memcpy(), for much data that this processor will not read again. */
void awi_copy_past_cache(char *to, const char *from, size_t bytes);

#endif
