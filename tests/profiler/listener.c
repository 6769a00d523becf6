/* Stands in for a profiler, and prints the NVTX ranges that it hears of. */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int push(const char* name) {
  return printf("%s(", name);
}

static int pop(void) {
  return printf(")");
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t tableOf) {
  const NvtxExportTableCallbacks* callbacks = tableOf(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable functions = NULL;
  unsigned count = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count)) return 0;
  *functions[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
