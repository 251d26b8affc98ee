/* The questions that a driver is asked, and where in awi_answers each answer goes. */
#ifndef AWI_DEVICE_QUERIES_H
#define AWI_DEVICE_QUERIES_H

#include <anywarp/base.h>

typedef struct awi_query {
    cl_device_info name;
    size_t offset, size;
    const char *extension; /* That the query belongs to, if any. */
} awi_query;

/* The list of extensions comes first. */
extern const awi_query awi_queries[];
extern const size_t awi_query_count;

#endif
