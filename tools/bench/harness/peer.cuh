/* What peers in CUDA C++ share. */
#ifndef BENCH_PEER_CUH
#define BENCH_PEER_CUH

#include "peer.h"

#include <algorithm>
#include <new>

/* The first two arguments of every CUB call. */
#define CUB_SCRATCH(call) (call)->scratch, (call)->scratch_bytes

template <typename T> const T *input(const peer_call *call, int index = 0)
{
    return static_cast<const T *>(call->in[index]);
}

template <typename T> T *output(const peer_call *call, int index = 0)
{
    return static_cast<T *>(call->out[index]);
}

/* CUB is fastest with 32-bit counts. */
inline int count(const peer_call *call)
{
    return static_cast<int>(call->n);
}

/* Rows that are not draws are mostly of u32. */
inline const uint32_t *in(const peer_call *call, int index = 0)
{
    return input<uint32_t>(call, index);
}

inline uint32_t *out(const peer_call *call, int index = 0)
{
    return output<uint32_t>(call, index);
}

/* The scratch of a peer that makes several calls: first its own arrays, and then the rest, which
 * the calls share through CUB_REST(). If the peer is only asked, this adds up what it needs. */
struct scratch_parts {
    peer_call *call;
    size_t taken = 0, asked = 0, most_asked = 0;

    explicit scratch_parts(peer_call *of) : call(of)
    {
    }

    ~scratch_parts()
    {
        if (!call->scratch)
            call->scratch_bytes = taken + std::max(asked, most_asked);
    }

    void *rest() const
    {
        return call->scratch ? static_cast<char *>(call->scratch) + taken : nullptr;
    }

    size_t &rest_bytes()
    {
        most_asked = std::max(asked, most_asked);
        return asked = call->scratch ? call->scratch_bytes - taken : 0;
    }

    template <typename T> T *take(size_t count)
    {
        T *const array = static_cast<T *>(rest());
        taken += (count * sizeof(T) + 255) / 256 * 256;
        return array;
    }
};

#define CUB_REST(scratch) (scratch).rest(), (scratch).rest_bytes()

/* Hands Thrust the call's scratch memory, so that it allocates none. */
struct scratch_allocator {
    using value_type = char;
    char *next;
    size_t left;

    char *allocate(std::ptrdiff_t bytes)
    {
        const size_t taken = rounded(static_cast<size_t>(bytes));
        if (taken > left)
            throw std::bad_alloc();
        left -= taken;
        next += taken;
        return next - taken;
    }

    /* Only the latest allocation comes back, which serves a call that allocates in a loop. */
    void deallocate(char *taken, size_t bytes)
    {
        if (taken + rounded(bytes) == next) {
            left += rounded(bytes);
            next = taken;
        }
    }

    static size_t rounded(size_t bytes)
    {
        return (bytes + 255) / 256 * 256;
    }
};

#endif
