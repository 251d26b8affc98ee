/* Checking the arguments of aw_histogram(). */
#include <anywarp/histogram.h>

#include "expr/operand.h"
#include "primitives/histogram/histogram.h"
#include "stream/stream.h"

#include <inttypes.h>

static void require_numbers(awi_call *call, const awi_range *range)
{
    if (range && !awi_is_integer(range->type) && !awi_is_float(range->type))
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, not numbers", range->label,
                   awi_name_of(range->type).chars);
}

static void require_host_length(awi_call *call, const awi_range *range)
{
    if (range && range->dynamic)
        awi_refuse(call, AW_ERROR_SIZE, "%s: its length cannot be on the device", range->label);
}

static uint32_t take_channels(awi_call *call, const awi_range *in, uint64_t asked)
{
    const uint32_t all = awi_scalar_count(in->type);
    if (all > AW_MAX_INPUTS)
        awi_refuse(call, AW_ERROR_LIMIT, "in: its items have %u channels, and the limit is %d", all,
                   AW_MAX_INPUTS);
    if (asked > all)
        awi_refuse(call, AW_ERROR_ARGUMENT, "channels: is %" PRIu64 ", but an item has %u", asked,
                   all);
    return asked && asked <= all ? (uint32_t)asked : all;
}

static const awi_range *take_bound(awi_call *call, const char *label, const aw_view *view,
                                   uint32_t channels)
{
    const awi_range *const bound = awi_optional_item_as_is(call, label, view);
    if (!bound)
        return NULL;
    const uint32_t numbers = awi_scalar_count(bound->type);
    if (numbers != 1 && (numbers < channels || numbers > AW_MAX_INPUTS))
        awi_refuse(call, AW_ERROR_TYPE, "%s: has %u numbers, for %u channels", label, numbers,
                   channels);
    return bound;
}

static void check_bins(awi_call *call, const awi_histogram *h)
{
    const uint64_t count = h->bins->capacity;
    require_numbers(call, h->bins);
    require_host_length(call, h->bins);
    if (!h->weights && awi_is_integer(h->bins->type))
        awi_require_integers(call, h->bins, h->in->capacity);
    if (count > AW_MAX_BINS)
        awi_refuse(call, AW_ERROR_LIMIT, "bins: has %" PRIu64 " items, and the limit is %d", count,
                   AW_MAX_BINS);
    if (count % h->channels)
        awi_refuse(call, AW_ERROR_SIZE,
                   "bins: its %" PRIu64 " items do not divide into %u channels", count,
                   h->channels);
    if (h->adds && !h->bins->readable)
        awi_refuse(call, AW_ERROR_ARGUMENT, "bins: cannot be read, which `add` needs");
}

static void check_levels(awi_call *call, const awi_histogram *h)
{
    if (!h->lower != !h->upper)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is required, since `%s` is given",
                   h->lower ? "upper" : "lower", h->lower ? "lower" : "upper");
    if (!h->edges)
        return;
    if (h->lower)
        awi_refuse(call, AW_ERROR_ARGUMENT, "edges: cannot be given with `lower` and `upper`");
    require_numbers(call, h->edges);
    require_host_length(call, h->edges);
    const uint64_t list = h->bins->capacity / h->channels + 1;
    if (h->edges->capacity != list && h->edges->capacity != list * h->channels)
        awi_refuse(call, AW_ERROR_SIZE,
                   "edges: has %" PRIu64 " items, but %" PRIu64 " bins have %" PRIu64 " edges",
                   h->edges->capacity, list - 1, list);
}

aw_status aw_histogram(aw_context *context, aw_view in, aw_view bins,
                       const aw_histogram_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_histogram_options *const own = AWI_OPTIONS(&call, options);
    awi_histogram h = {.adds = own->add, .is_atomic = own->atomic};
    h.in = awi_input(&call, "in", &in);
    h.bins = awi_output(&call, "bins", &bins);
    h.channels = take_channels(&call, h.in, own->channels);
    h.lower = take_bound(&call, "lower", &own->lower, h.channels);
    h.upper = take_bound(&call, "upper", &own->upper, h.channels);
    h.edges = awi_optional_input(&call, "edges", &own->edges);
    h.weights = awi_optional_input(&call, "weights", &own->weights);
    require_numbers(&call, h.weights);
    check_bins(&call, &h);
    check_levels(&call, &h);
    if (!h.adds)
        awi_fills(&call, h.bins, h.bins);
    if (h.weights)
        h.in = awi_pair_with(&call, h.in, h.weights);
    if (!awi_stream_histogram(&call, h) && awi_accept(&call))
        awi_plan_histogram(&call, h);
    return awi_finish(&call);
}
