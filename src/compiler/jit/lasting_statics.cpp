// The runtime loads this library a second time, in a loader namespace of its own, to compile while
// the process exits. The loader finalises such namespaces before the program and its libraries,
// which may still launch kernels, so the static objects of that copy are never destroyed.
#include <dlfcn.h>

namespace {

bool is_second_copy() {
  Dl_info unused{};
  void* own_map = nullptr;
  Lmid_t space = LM_ID_BASE;
  if (dladdr1(reinterpret_cast<void*>(&is_second_copy), &unused, &own_map, RTLD_DL_LINKMAP) != 0)
    dlinfo(own_map, RTLD_DI_LMID, &space);
  return space != LM_ID_BASE;
}

}  // namespace

// Each library calls this to run its destructors. In the namespace, this definition is found first.
extern "C" [[gnu::visibility("default")]] void __cxa_finalize(void* library) {
  if (is_second_copy()) return;
  reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "__cxa_finalize"))(library);
}
