/* Ends an instance; see instance.cl. */
#undef AW_NAME
#undef AW_TYPE
#undef AW_OP
#undef AW_ITEMS
#undef AW_BEFORE
#undef AW_IS_TOTAL_ORDER
#undef AW_KEY
#undef AW_DIGIT_BITS
#undef AW_DIFFERENCE
#undef AW_SAME
#undef AW_CONTEXT
#undef AW_CONTEXT_PARAMETER
#undef AW_CONTEXT_ARGUMENT
