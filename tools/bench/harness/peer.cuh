/* What peers in CUDA C++ share. */
#ifndef BENCH_PEER_CUH
#define BENCH_PEER_CUH

#include "peer.h"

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
