#include "peers.h"

#include "peer.cuh"

#include <cstdio>
#include <cstdlib>
#include <curand.h>

/* The rows cannot check cuRAND's numbers, which are in another order, so a failure must be loud. */
static void require(curandStatus_t status)
{
    if (status != CURAND_STATUS_SUCCESS) {
        std::fprintf(stderr, "cuRAND failed with status %d\n", static_cast<int>(status));
        std::exit(EXIT_FAILURE);
    }
}

/* One generator serves all calls, so that none pays for setting it up. */
template <typename T, typename Generate, typename... Rest>
static void fill(peer_call *call, Generate generate, Rest... rest)
{
    static curandGenerator_t generator;
    if (!generator)
        require(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    if (call->scratch)
        require(generate(generator, output<T>(call), call->n & ~UINT64_C(1), rest...));
}

void curand_bits(peer_call *call)
{
    fill<unsigned>(call, curandGenerate);
}

void curand_uniform_f32(peer_call *call)
{
    fill<float>(call, curandGenerateUniform);
}

void curand_uniform_f64(peer_call *call)
{
    fill<double>(call, curandGenerateUniformDouble);
}

void curand_normal_f32(peer_call *call)
{
    fill<float>(call, curandGenerateNormal, 0.0F, 1.0F);
}

void curand_normal_f64(peer_call *call)
{
    fill<double>(call, curandGenerateNormalDouble, 0.0, 1.0);
}
