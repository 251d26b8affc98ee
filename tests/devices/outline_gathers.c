/* Preloaded into a process that uses llvmpipe, this makes large kernels compile in seconds.
 *
 * llvmpipe turns each access to memory into a masked gather or scatter. For a processor without
 * AVX-512, LLVM expands each of those into branches, and then starts again from the top of the
 * function, which takes quadratic time. So before llvmpipe's passes run, each kind of gather or
 * scatter is moved into a function of its own. What Mesa's own compiler made is left as it is.
 */
#include "support/text.h"

#include <dlfcn.h>
#include <stdio.h>

/* The few parts of LLVM's C API that this uses, which spares the suite its headers. */
typedef struct opaque *llvm;
llvm LLVMAddFunction(llvm module, const char *name, llvm type);
llvm LLVMAppendBasicBlockInContext(llvm context, llvm function, const char *name);
llvm LLVMBuildCall2(llvm builder, llvm type, llvm callee, llvm *arguments, unsigned count,
                    const char *name);
llvm LLVMBuildRet(llvm builder, llvm value);
llvm LLVMConstInt(llvm type, unsigned long long value, int is_signed);
llvm LLVMCreateBuilderInContext(llvm context);
void LLVMDisposeBuilder(llvm builder);
llvm LLVMGetFirstFunction(llvm module);
llvm LLVMGetModuleContext(llvm module);
llvm LLVMGetNamedFunction(llvm module, const char *name);
llvm LLVMGetNextFunction(llvm function);
void LLVMGetParams(llvm function, llvm *parameters);
const char *LLVMGetValueName2(llvm value, size_t *length);
llvm LLVMGlobalGetValueType(llvm function);
void LLVMPositionBuilderAtEnd(llvm builder, llvm block);
void LLVMReplaceAllUsesWith(llvm old, llvm replacement);
llvm LLVMRunPasses(llvm module, const char *passes, llvm machine, llvm options);
llvm LLVMTypeOf(llvm value);

enum { ARGUMENTS = 4, GATHER_ALIGNMENT = 1, SCATTER_ALIGNMENT = 2 };

static void outline(llvm module, llvm intrinsic, const char *name, bool is_gather)
{
    llvm context = LLVMGetModuleContext(module), type = LLVMGlobalGetValueType(intrinsic);
    llvm function = LLVMAddFunction(module, name, type), arguments[ARGUMENTS];
    LLVMReplaceAllUsesWith(intrinsic, function);
    LLVMGetParams(function, arguments);
    /* The alignment must be a constant. */
    llvm *const alignment = &arguments[is_gather ? GATHER_ALIGNMENT : SCATTER_ALIGNMENT];
    *alignment = LLVMConstInt(LLVMTypeOf(*alignment), 1, 0);

    llvm builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    llvm result = LLVMBuildCall2(builder, type, intrinsic, arguments, ARGUMENTS, "");
    LLVMBuildRet(builder, is_gather ? result : NULL);
    LLVMDisposeBuilder(builder);
}

llvm LLVMRunPasses(llvm module, const char *passes, llvm machine, llvm options)
{
    for (llvm each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each)) {
        size_t length;
        const char *const name = LLVMGetValueName2(each, &length);
        const bool is_gather = awi_starts_with(name, "llvm.masked.gather.");
        char outlined[128];
        snprintf(outlined, sizeof outlined, "outlined.%s", name);
        if ((is_gather || awi_starts_with(name, "llvm.masked.scatter.")) &&
            !LLVMGetNamedFunction(module, outlined))
            outline(module, each, outlined, is_gather);
    }
    llvm (*run_passes)(llvm, const char *, llvm, llvm);
    *(void **)&run_passes = dlsym(RTLD_NEXT, "LLVMRunPasses");
    return run_passes(module, passes, machine, options);
}
