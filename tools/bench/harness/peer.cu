#include "peer.h"

#include <cub/version.cuh>

#include <cstdio>
#include <cstring>

static_assert(CUB_VERSION >= 300200, "the peers need CCCL 3.2 or later; see the option -Dcccl");

static cudaError_t latest_error;

static bool succeeds(cudaError_t error)
{
    latest_error = error;
    if (error != cudaSuccess)
        cudaGetLastError(); /* Or else the next row would be blamed too. */
    return error == cudaSuccess;
}

const char *peer_open(const char *device_name)
{
    static char versions[64];
    snprintf(versions, sizeof versions, "CUB %d.%d.%d, CUDA %d.%d", CUB_MAJOR_VERSION,
             CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION, CUDART_VERSION / 1000,
             CUDART_VERSION % 1000 / 10);
    cudaDeviceProp properties;
    for (int device = 0; cudaGetDeviceProperties(&properties, device) == cudaSuccess; device++)
        if (strcmp(properties.name, device_name) == 0)
            return succeeds(cudaSetDevice(device)) ? versions : nullptr;
    return "";
}

void *peer_allocate(size_t bytes)
{
    void *memory;
    return succeeds(cudaMalloc(&memory, bytes ? bytes : 1)) ? memory : nullptr;
}

bool peer_copy(void *to, const void *from, size_t bytes)
{
    return succeeds(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

bool peer_fill(void *to, int byte, size_t bytes)
{
    return succeeds(cudaMemset(to, byte, bytes));
}

bool peer_wait(void)
{
    return succeeds(cudaGetLastError()) && succeeds(cudaDeviceSynchronize());
}

void peer_free(void *memory)
{
    cudaFree(memory);
}

const char *peer_error(void)
{
    return cudaGetErrorString(latest_error);
}
