/* A warp's matrix instruction for doubles, where there is one. It rounds as fma() does. */
#pragma once

#include "port.cl"

#define AW_HAS_F64_MATRIX_UNIT (AW_BACKEND == AW_BACKEND_NVIDIA && AW_INSTRUCTION_SET >= 90)

#if AW_HAS_F64_MATRIX_UNIT
/* C += A * B, where A is 16x4, B is 4x8 and C is 16x8. Lane 4g + t holds:
 *
 *   top, bottom             A[g][t] and A[g + 8][t]
 *   right                   B[t][g]
 *   top_sums, bottom_sums   columns 2t and 2t + 1 of C[g] and of C[g + 8]
 */
AW_INLINE void aw_multiply_16x8x4(double top, double bottom, double right, double *top_sums,
                                  double *bottom_sums)
{
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(top_sums[0]), "+d"(top_sums[1]), "+d"(bottom_sums[0]),
                       "+d"(bottom_sums[1])
                     : "d"(top), "d"(bottom), "d"(right));
}
#endif
