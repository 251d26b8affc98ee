#include "peers.h"

#include <cusparse.h>

/* The call without scratch describes the matrix, and the next lets cuSPARSE analyse it. */
template <typename T> static void multiply(peer_call *call, cudaDataType type)
{
    static cusparseHandle_t handle;
    static cusparseSpMatDescr_t matrix;
    static cusparseDnVecDescr_t x, y;
    static bool is_analysed;
    const T one = 1, zero = 0;
    const auto apply = [&](auto function, auto last) {
        function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y, type,
                 CUSPARSE_SPMV_ALG_DEFAULT, last);
    };
    if (call->scratch) {
        if (!is_analysed)
            apply(cusparseSpMV_preprocess, call->scratch);
        is_analysed = true;
        apply(cusparseSpMV, call->scratch);
        return;
    }
    if (handle) {
        cusparseDestroySpMat(matrix);
        cusparseDestroyDnVec(x);
        cusparseDestroyDnVec(y);
    } else {
        cusparseCreate(&handle);
    }
    const auto rows = static_cast<int64_t>(call->numbers[SEGMENT_COUNT]);
    cusparseCreateCsr(&matrix, rows, rows, static_cast<int64_t>(call->numbers[ENTRY_COUNT]),
                      call->in[0], call->in[1], call->in[2], CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                      CUSPARSE_INDEX_BASE_ZERO, type);
    cusparseCreateDnVec(&x, rows, call->in[3], type);
    cusparseCreateDnVec(&y, rows, call->out[0], type);
    apply(cusparseSpMV_bufferSize, &call->scratch_bytes);
    is_analysed = false;
}

void cusparse_multiply_f32(peer_call *call)
{
    multiply<float>(call, CUDA_R_32F);
}

void cusparse_multiply_f64(peer_call *call)
{
    multiply<double>(call, CUDA_R_64F);
}
