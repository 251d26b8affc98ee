/* Ends an instance; see instance.cl. */
#undef AW_NAME
#undef AW_TYPE
#undef AW_OP
#undef AW_CONTEXT
#undef AW_CONTEXT_PARAMETER
#undef AW_CONTEXT_ARGUMENT
