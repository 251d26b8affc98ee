/* The words in device memory through which kernels report errors; see faults.h.
 *
 * Each call that may fault has a word, which is 0 or the number of the first site that reported,
 * and beside it room for what that site found.
 * Calls queue up with words in sequence, and reading the words lets the sequence start again. */
#ifndef AWI_RUNTIME_FAULT_WORDS_H
#define AWI_RUNTIME_FAULT_WORDS_H

#include "runtime/log.h"
#include "runtime/pending.h"

enum { AWI_FAULT_WORDS = 1 << 16 };

/* As aw_fault_record, in cl/expr/fault.cl. */
typedef struct awi_fault_record {
    uint32_t word, form;
    uint64_t value, length;
} awi_fault_record;

/* A check in a kernel, and the error that it stands for. */
typedef struct awi_fault_site {
    const char *call, *argument, *cause;
    aw_status status;
} awi_fault_site;

typedef struct awi_fault_words {
    cl_mem words;
    awi_origin *origins; /* Of each word. */
    uint32_t origin_capacity;
    uint32_t current; /* The current call's word. Those before it are earlier calls'. */
    bool are_unread;  /* A kernel that may write one has been queued since they were read. */
    awi_fault_site *sites;
    uint32_t site_count;
} awi_fault_words;

aw_status awi_open_fault_words(awi_fault_words *faults, cl_context context);
void awi_close_fault_words(awi_fault_words *faults);

/* Gives the current word to the call `origin`. */
aw_status awi_assign_fault_word(awi_fault_words *faults, awi_origin origin);

/* The number with which a kernel reports `site` in the current word; 0 if memory ran out. */
uint32_t awi_fault_number(awi_fault_words *faults, const awi_fault_site *site);

/* Logs the faults in a host copy of the first `count` records, and adds them to `pending`. */
void awi_list_faults(const awi_fault_words *faults, const awi_fault_record *records, size_t count,
                     const awi_logger *log, awi_pending *pending);

#endif
