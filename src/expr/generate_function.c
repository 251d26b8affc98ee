/* Functions as OpenCL C: users' text, and the built-in operators of cl/expr/types.cl. */
#include "expr/node.h"

static const char *const operator_names[] = {
    [AW_OPERATOR_PLUS] = "PLUS",       [AW_OPERATOR_MINUS] = "MINUS",
    [AW_OPERATOR_TIMES] = "TIMES",     [AW_OPERATOR_MIN] = "MIN",
    [AW_OPERATOR_MAX] = "MAX",         [AW_OPERATOR_AND] = "AND",
    [AW_OPERATOR_OR] = "OR",           [AW_OPERATOR_XOR] = "XOR",
    [AW_OPERATOR_EQUAL] = "EQUAL",     [AW_OPERATOR_LESS] = "LESS",
    [AW_OPERATOR_GREATER] = "GREATER", [AW_OPERATOR_NONZERO] = "NONZERO"};

const char *awi_opener(aw_type type)
{
    return type == AW_F16            ? "aw_f16_value"
           : type == AW_BF16         ? "aw_bf16_value"
           : type == AW_PACKED_F32X3 ? "aw_packed_value"
                                     : "";
}

const char *awi_closer(aw_type type)
{
    return type == AW_F16            ? "aw_f16_item"
           : type == AW_BF16         ? "aw_bf16_item"
           : type == AW_PACKED_F32X3 ? "aw_packed_item"
                                     : "";
}

aw_status awi_check_builtin(aw_operator which, const awi_signature *signature)
{
    const char *const name = operator_names[which];
    const aw_type input = signature->inputs[0];
    const uint32_t input_count = which == AW_OPERATOR_NONZERO ? 1 : 2;
    if (signature->input_count != input_count)
        return awi_fail(AW_ERROR_ARGUMENT, "AW_%s takes %u inputs, but is given %u here", name,
                        input_count, signature->input_count);
    if (!awi_same_type(input, signature->inputs[input_count - 1]))
        return awi_fail(AW_ERROR_TYPE, "AW_%s is given %s and %s", name, awi_name_of(input).chars,
                        awi_name_of(signature->inputs[1]).chars);
    const bool tests = which >= AW_OPERATOR_EQUAL;
    if (tests ? !awi_scalar_of(signature->result) : !awi_same_type(input, signature->result))
        return awi_fail(AW_ERROR_TYPE, "AW_%s of %s does not give what is needed here", name,
                        awi_name_of(input).chars);
    if (!tests && which >= AW_OPERATOR_AND && awi_has_scalar(input, awi_is_float))
        return awi_fail(AW_ERROR_TYPE, "AW_%s needs integers, not %s", name,
                        awi_name_of(input).chars);
    return AW_OK;
}

/* Prints scalar `index` of the item `name`, as a value. */
static void print_value(awi_text *source, const char *name, aw_type type, uint32_t index)
{
    awi_print(source, "%s(%s", awi_opener(awi_scalar_at(type, index, NULL)), name);
    awi_scalar_at(type, index, source);
    awi_print(source, ")");
}

/* Prints the start of an assignment to scalar `index` of the item `name`; it ends with "));". */
static const awi_scalar *print_assignment(awi_text *source, const char *name, aw_type type,
                                          uint32_t index)
{
    awi_print(source, "    %s", name);
    const aw_type scalar = awi_scalar_at(type, index, source);
    awi_print(source, " = %s((%s)(", awi_closer(scalar), awi_scalar_of(scalar)->value);
    return awi_scalar_of(scalar);
}

void awi_generate_conversion(awi_text *source, const char *to, aw_type to_type, const char *from,
                             aw_type from_type)
{
    for (uint32_t i = 0; i < awi_scalar_count(to_type); i++) {
        if (awi_scalar_at(to_type, i, NULL) == awi_scalar_at(from_type, i, NULL)) {
            awi_print(source, "    %s", to);
            awi_scalar_at(to_type, i, source);
            awi_print(source, " = %s", from);
            awi_scalar_at(from_type, i, source);
            awi_print(source, ";\n");
            continue;
        }
        print_assignment(source, to, to_type, i);
        print_value(source, from, from_type, i);
        awi_print(source, "));\n");
    }
}

void awi_generate_identity(awi_text *source, const char *to, aw_type type, aw_operator which)
{
    for (uint32_t i = 0; i < awi_scalar_count(type); i++) {
        const awi_scalar *const scalar = print_assignment(source, to, type, i);
        awi_print(source, "%s));\n",
                  which == AW_OPERATOR_MIN     ? scalar->highest
                  : which == AW_OPERATOR_MAX   ? scalar->lowest
                  : which == AW_OPERATOR_TIMES ? "1"
                  : which == AW_OPERATOR_AND   ? "-1"
                                               : "0");
    }
}

/* Prints the operator's macro on scalar `index` of `a` and `b`. */
static void print_operation(awi_text *source, aw_operator which, aw_type type, uint32_t index)
{
    const awi_scalar *const scalar = awi_scalar_of(awi_scalar_at(type, index, NULL));
    const char *const wrapping = scalar->kind == AWI_FLOAT ? scalar->value
                                 : scalar->size == 8       ? "ulong"
                                                           : "uint";
    awi_print(source, "AW_%s_OF(%s, ", operator_names[which], wrapping);
    print_value(source, "a", type, index);
    if (which != AW_OPERATOR_NONZERO) {
        awi_print(source, ", ");
        print_value(source, "b", type, index);
    }
    awi_print(source, ")");
}

/* Prints a test of whole items as one expression, with the first scalar outermost. */
static void print_test(awi_text *source, aw_operator which, aw_type type)
{
    const uint32_t count = awi_scalar_count(type);
    if (which == AW_OPERATOR_EQUAL || which == AW_OPERATOR_NONZERO) {
        for (uint32_t i = 0; i < count; i++) {
            awi_print(source, "%s", !i ? "" : which == AW_OPERATOR_EQUAL ? " && " : " || ");
            print_operation(source, which, type, i);
        }
        return;
    }
    for (uint32_t i = 0; i + 1 < count; i++) {
        awi_print(source, "!AW_TIED(");
        print_value(source, "a", type, i);
        awi_print(source, ", ");
        print_value(source, "b", type, i);
        awi_print(source, ") ? ");
        print_operation(source, which, type, i);
        awi_print(source, " : ");
    }
    print_operation(source, which, type, count - 1);
}

static void print_builtin(const awi_node *node, awi_text *source)
{
    const aw_operator which = node->function->builtin;
    const aw_type result = node->signature.result;
    awi_print(source, " { %s result;\n", awi_item_name(result).chars);
    for (uint32_t i = 0; i < awi_scalar_count(result); i++) {
        print_assignment(source, "result", result, i);
        if (which >= AW_OPERATOR_EQUAL)
            print_test(source, which, node->signature.inputs[0]);
        else
            print_operation(source, which, result, i);
        awi_print(source, "));\n");
    }
    awi_print(source, "    return result; }\n");
}

static void print_heading(const awi_node *node, awi_text *source)
{
    const awi_signature *const signature = &node->signature;
    awi_print(source, "AW_INLINE %s aw_n%u_apply(const aw_env *env",
              signature->result ? awi_item_name(signature->result).chars : "void", node->id);
    for (uint32_t i = 0; i < signature->input_count; i++)
        awi_print(source, ", %s %c", awi_item_name(signature->inputs[i]).chars, (int)('a' + i));
    awi_print(source, "%s)", signature->indexed ? ", ulong i" : "");
}

void awi_generate_prototype(const awi_node *node, awi_text *source)
{
    print_heading(node, source);
    if (node->function->builtin)
        print_builtin(node, source);
    else
        awi_print(source, ";\n");
}

/* The user's text, in a function that shows it nothing but its inputs and bindings. */
static void print_text(const awi_node *node, awi_text *source)
{
    const awi_function *const function = node->function;
    const awi_signature *const signature = &node->signature;
    awi_print(source, "#line 1 \"%s\"\nAW_INLINE %s aw_n%u_text(", function->label,
              signature->result ? awi_value_name(signature->result).chars : "void", node->id);
    for (uint32_t i = 0; i < signature->input_count; i++)
        awi_print(source, "%s%s %c", i ? ", " : "", awi_value_name(signature->inputs[i]).chars,
                  (int)('a' + i));
    awi_print(source, "%s", signature->indexed ? ", const ulong i" : "");
    for (uint32_t i = 0; i < function->binding_count; i++) {
        const awi_binding *const bound = &function->bindings[i];
        const aw_type type = bound->range->type;
        if (bound->kind == AWI_PART_BOUND_VALUE)
            awi_print(source, ", const %s %s", awi_value_name(type).chars, bound->name);
        else
            awi_print(source, ", global %s%s *%s",
                      bound->kind == AWI_PART_BOUND_TABLE ? "const " : "",
                      awi_item_name(type).chars, bound->name);
    }
    /* The text has lines of its own, so a comment or backslash at its end swallows nothing. */
    awi_print(source, ") { %s\n#line 1 \"%s\"\n%s\n\n;}\n",
              function->is_body || !signature->result ? "" : "return", function->label,
              function->text);
}

void awi_generate_function(const awi_node *node, awi_text *source)
{
    const awi_function *const function = node->function;
    const awi_signature *const signature = &node->signature;
    if (function->builtin)
        return;
    print_text(node, source);
    print_heading(node, source);
    awi_print(source, " { %s %s(aw_n%u_text(", signature->result ? "return" : "",
              awi_closer(signature->result), node->id);
    for (uint32_t i = 0; i < signature->input_count; i++)
        awi_print(source, "%s%s(%c)", i ? ", " : "", awi_opener(signature->inputs[i]),
                  (int)('a' + i));
    awi_print(source, "%s", signature->indexed ? ", i" : "");
    for (uint32_t i = 0; i < function->binding_count; i++) {
        const awi_binding *const bound = &function->bindings[i];
        if (bound->kind == AWI_PART_BOUND_VALUE)
            awi_print(source, ", %s(aw_n%u_load(env, 0))", awi_opener(bound->range->type),
                      node->children[i]->id);
        else
            awi_print(source, ", aw_n%u_address(env, 0)", node->children[i]->id);
    }
    awi_print(source, ")); }\n");
}
