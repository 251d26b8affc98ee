/* Clang 22 mangles a generic pointer differently from the compiler of ROCm 6's device libraries. So
 * the built-in functions that take one are declared here, by those libraries' names. */
float __attribute__((overloadable)) rocm6_frexp(float, int *) __asm("_Z5frexpfPU3AS0i");
double __attribute__((overloadable)) rocm6_frexp(double, int *) __asm("_Z5frexpdPU3AS0i");
#define frexp rocm6_frexp
