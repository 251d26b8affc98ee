/* Kernels for parameters.c. Each copies the first item of `in` to `out`. */

typedef float real;
typedef real metres;
typedef float4 colour;
typedef const uint fixed_word;
typedef enum side { LEFT, RIGHT } side;
typedef struct affine {
    uint scale, shift;
} affine;
struct renamed {
    uint first, second;
};
#define PRECISION metres

#define COPIER(name, type)                                           \
    AW_KERNEL void name(AW_VIEW(const type, in), AW_VIEW(type, out)) \
    {                                                                \
        *aw_items(out) = *aw_items(in);                              \
    }
COPIER(of_macro, PRECISION)
COPIER(of_colour, colour)
COPIER(of_side, side)
COPIER(of_affine, affine)
COPIER(of_renamed, struct renamed)
COPIER(of_f16, aw_f16)

AW_KERNEL void of_value(real in, AW_VIEW(float, out))
{
    *aw_items(out) = in;
}

AW_KERNEL void of_const_typedef(AW_VIEW(fixed_word, in), AW_VIEW(uint, out))
{
    *aw_items(out) = *aw_items(in);
}

AW_KERNEL void of_pair(AW_VIEW(const uint2, in), AW_VIEW(uint2, out))
{
    *aw_items(out) = *aw_items(in);
}
