/* Segmented reduce by teams alone. Slots: those of span_sums.cl. */
#include "span_sums.cl"

AW_KERNEL void span_reduce(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local span_storage storage;
    span_sums(env, &storage, item_count_load(env, 0));
}
