/* What a kernel tells the host of bad data. Kernels use aw_fault() and its kin, in nodes.cl. */
#pragma once

/* As awi_fault_record, in src/runtime/fault_words.h. */
typedef struct aw_fault_record {
    uint site, form;
    ulong value, length;
} aw_fault_record;

enum { AW_FAULT_HAS_VALUE = 1, AW_FAULT_IS_NEGATIVE = 2, AW_FAULT_HAS_LENGTH = 4 };

#define AW_FAULT_FORM(value) (AW_FAULT_HAS_VALUE | ((value) < 0 ? AW_FAULT_IS_NEGATIVE : 0))

/* A nest of views has many checks, and a CPU's compiler is slow with a copy of the report in each.
 */
#if AW_IS_CPU
#define AW_RARELY_CALLED static __attribute__((noinline, cold, unused))
#else
#define AW_RARELY_CALLED AW_INLINE
#endif

/* The upper 16 bits of `site` index the call's record. The first work-item to write a site there is
 * the only one to write the rest. */
AW_RARELY_CALLED void aw_record_fault(global aw_fault_record *records, uint site, uint form,
                                      ulong value, ulong length)
{
    if (!site)
        return;
    global aw_fault_record *const record = records + (site >> 16);
    if (atomic_cmpxchg(&record->site, 0, site) == 0 && form) {
        record->form = form;
        record->value = value;
        record->length = length;
    }
}
