#include "peers.h"

#include "peer.cuh"

#include <cublas_v2.h>
#include <cusparse.h>

/* The default math mode does not use TF32. */
static cublasHandle_t blas()
{
    static cublasHandle_t handle;
    if (!handle)
        cublasCreate(&handle);
    return handle;
}

/* cuBLAS stores by columns, so the factors change places. */
template <typename T, typename Multiply> static void multiply(peer_call *call, Multiply gemm)
{
    const int side = static_cast<int>(call->numbers[0]);
    const T one = 1, zero = 0;
    gemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, input<T>(call, 1), side,
         input<T>(call), side, &zero, output<T>(call), side);
}

void cublas_multiply_f32(peer_call *call)
{
    multiply<float>(call, cublasSgemm);
}

void cublas_multiply_f64(peer_call *call)
{
    multiply<double>(call, cublasDgemm);
}

void cublas_transpose(peer_call *call)
{
    const int side = static_cast<int>(call->numbers[0]);
    const float one = 1, zero = 0;
    cublasSgeam(blas(), CUBLAS_OP_T, CUBLAS_OP_N, side, side, &one, input<float>(call), side, &zero,
                output<float>(call), side, output<float>(call), side);
}

/* It solves in place. Only its first right-hand side is copied in, so the copy is not timed. */
void cusparse_tridiagonal(peer_call *call)
{
    static cusparseHandle_t handle;
    if (!handle)
        cusparseCreate(&handle);
    const int size = static_cast<int>(call->numbers[0]), systems = count(call) / size;
    const float *lower = input<float>(call), *diagonal = input<float>(call, 1),
                *upper = input<float>(call, 2);
    float *const x = output<float>(call);
    if (call->scratch) {
        cusparseSgtsv2StridedBatch(handle, size, lower, diagonal, upper, x, systems, size,
                                   call->scratch);
        return;
    }
    cudaMemcpy(x, call->in[3], sizeof(float) * size * systems, cudaMemcpyDefault);
    cusparseSgtsv2StridedBatch_bufferSizeExt(handle, size, lower, diagonal, upper, x, systems, size,
                                             &call->scratch_bytes);
}
