/* The built-in operators, as calls of the macros in cl/expr/operators.cl on each scalar. */
#include "expr/node.h"

#include "support/numbers.h"

static const char *const operator_names[] = {
    [AW_OPERATOR_PLUS] = "PLUS",       [AW_OPERATOR_MINUS] = "MINUS",
    [AW_OPERATOR_TIMES] = "TIMES",     [AW_OPERATOR_MIN] = "MIN",
    [AW_OPERATOR_MAX] = "MAX",         [AW_OPERATOR_AND] = "AND",
    [AW_OPERATOR_OR] = "OR",           [AW_OPERATOR_XOR] = "XOR",
    [AW_OPERATOR_EQUAL] = "EQUAL",     [AW_OPERATOR_LESS] = "LESS",
    [AW_OPERATOR_GREATER] = "GREATER", [AW_OPERATOR_NONZERO] = "NONZERO"};

static aw_status check_test(const char *name, const awi_signature *signature)
{
    const aw_type input = signature->inputs[0];
    if (!awi_same_type(input, signature->inputs[signature->input_count - 1]))
        return awi_fail(AW_ERROR_TYPE, "AW_%s is given %s and %s", name, awi_name_of(input).chars,
                        awi_name_of(signature->inputs[1]).chars);
    if (!awi_scalar_of(signature->result))
        return awi_fail(AW_ERROR_TYPE, "AW_%s of %s does not give what is needed here", name,
                        awi_name_of(input).chars);
    return AW_OK;
}

aw_status awi_check_builtin(aw_operator which, const awi_signature *signature)
{
    const char *const name = operator_names[which];
    const uint32_t input_count = which == AW_OPERATOR_NONZERO ? 1 : 2;
    if (signature->input_count != input_count)
        return awi_fail(AW_ERROR_ARGUMENT, "AW_%s takes %u inputs, but is given %u here", name,
                        input_count, signature->input_count);
    if (which >= AW_OPERATOR_EQUAL)
        return check_test(name, signature);
    const aw_type types[] = {signature->inputs[0], signature->inputs[1], signature->result};
    for (size_t i = 0; i < AWI_COUNT_OF(types); i++) {
        if (!awi_converts(types[i], signature->result))
            return awi_fail(AW_ERROR_TYPE, "AW_%s of %s does not give what is needed here", name,
                            awi_name_of(types[i]).chars);
        if (which >= AW_OPERATOR_AND && awi_has_scalar(types[i], awi_is_float))
            return awi_fail(AW_ERROR_TYPE, "AW_%s needs integers, not %s", name,
                            awi_name_of(types[i]).chars);
    }
    return AW_OK;
}

void awi_generate_identity(awi_text *source, const char *to, aw_type type, aw_operator which)
{
    for (uint32_t i = 0; i < awi_scalar_count(type); i++) {
        const awi_scalar *const scalar = awi_generate_assignment(source, to, type, i);
        awi_print(source, "%s));\n",
                  which == AW_OPERATOR_MIN     ? scalar->highest
                  : which == AW_OPERATOR_MAX   ? scalar->lowest
                  : which == AW_OPERATOR_TIMES ? "1"
                  : which == AW_OPERATOR_AND   ? "-1"
                                               : "0");
    }
}

/* Prints scalar `index` of each input, as the last arguments of a macro. */
static void print_operands(awi_text *source, const awi_signature *signature, uint32_t index)
{
    awi_generate_value(source, "a", signature->inputs[0], index);
    if (signature->input_count > 1) {
        awi_print(source, ", ");
        awi_generate_value(source, "b", signature->inputs[1], index);
    }
    awi_print(source, ")");
}

/* The types of one scalar of each input, and of the result. */
typedef struct operand_types {
    const awi_scalar *a, *b, *result;
} operand_types;

static bool is_double(const awi_scalar *scalar)
{
    return scalar == awi_scalar_of(AW_F64);
}

static const char *widest_float(operand_types types)
{
    return is_double(types.a) || is_double(types.b) || is_double(types.result) ? "double" : "float";
}

/* Whether C's own conversions may change `one` when it is compared with `other`. */
static bool compares_inexactly(const awi_scalar *one, const awi_scalar *other)
{
    if (one->kind == AWI_FLOAT)
        return false;
    return other->kind == AWI_FLOAT || (one->kind == AWI_SIGNED && other->kind == AWI_UNSIGNED &&
                                        other->size >= awi_max(one->size, sizeof(int32_t)));
}

/* These two print a macro's name and first arguments. */
static void print_choice(awi_text *source, const char *name, operand_types types)
{
    if (!compares_inexactly(types.a, types.b) && !compares_inexactly(types.b, types.a)) {
        awi_print(source, "AW_%s_OF(", name);
        return;
    }
    const bool has_unsigned = types.a->kind == AWI_UNSIGNED || types.b->kind == AWI_UNSIGNED;
    awi_print(source, "AW_MIXED_%s_OF(%s, %s, %s, ", name, types.result->value, widest_float(types),
              has_unsigned ? "ulong" : "long");
}

static void print_arithmetic(awi_text *source, aw_operator which, operand_types types)
{
    const char *const name = operator_names[which];
    const bool is_wide = types.a->size == 8 || types.b->size == 8 || types.result->size == 8;
    const bool result_wraps =
        types.result->kind == AWI_SIGNED || types.result->kind == AWI_UNSIGNED;
    const bool all_bool = types.a->kind == AWI_TRUTH && types.b->kind == AWI_TRUTH;
    if (types.a->kind == AWI_FLOAT || types.b->kind == AWI_FLOAT)
        awi_print(source, "AW_%s_OF(%s, ", name, widest_float(types));
    else if (result_wraps || which >= AW_OPERATOR_AND)
        awi_print(source, "AW_%s_OF(%s, ", name, is_wide ? "ulong" : "uint");
    else if (all_bool)
        awi_print(source, "AW_%s_OF(int, ", name);
    else
        awi_print(source, "AW_UNWRAPPED(AW_%s_OF, %s, ", name, widest_float(types));
}

static void print_operation(awi_text *source, aw_operator which, const awi_signature *signature,
                            uint32_t index)
{
    const operand_types types = {awi_scalar_of(awi_scalar_at(signature->inputs[0], index, NULL)),
                                 awi_scalar_of(awi_scalar_at(signature->inputs[1], index, NULL)),
                                 awi_scalar_of(awi_scalar_at(signature->result, index, NULL))};
    if (which == AW_OPERATOR_MIN || which == AW_OPERATOR_MAX)
        print_choice(source, operator_names[which], types);
    else
        print_arithmetic(source, which, types);
    print_operands(source, signature, index);
}

/* Prints a test of whole items as one expression, with the first scalar outermost. */
static void print_test(awi_text *source, aw_operator which, const awi_signature *signature)
{
    const uint32_t count = awi_scalar_count(signature->inputs[0]);
    const char *const joint = which == AW_OPERATOR_EQUAL     ? " && "
                              : which == AW_OPERATOR_NONZERO ? " || "
                                                             : " : ";
    const bool orders = which == AW_OPERATOR_LESS || which == AW_OPERATOR_GREATER;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_last = i + 1 == count;
        if (orders && !is_last) {
            awi_print(source, "!AW_TIED(");
            print_operands(source, signature, i);
            awi_print(source, " ? ");
        }
        awi_print(source, "AW_%s_OF(", operator_names[which]);
        print_operands(source, signature, i);
        awi_print(source, "%s", is_last ? "" : joint);
    }
}

void awi_generate_builtin(const awi_node *node, awi_text *source)
{
    const aw_operator which = node->function->builtin;
    const awi_signature *const signature = &node->signature;
    const aw_type result = signature->result;
    /* The result has the padding of `a`. */
    awi_print(source, " { %s result%s;\n", awi_whole_name(result).chars,
              awi_same_type(result, signature->inputs[0]) ? " = a" : "");
    for (uint32_t i = 0; i < awi_scalar_count(result); i++) {
        awi_generate_assignment(source, "result", result, i);
        if (which >= AW_OPERATOR_EQUAL)
            print_test(source, which, signature);
        else
            print_operation(source, which, signature, i);
        awi_print(source, "));\n");
    }
    awi_print(source, "    return result; }\n");
}
