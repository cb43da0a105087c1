// What clang 22 calls and an older OpenMP library lacks. The linker takes it only then.

// Ends a loop with a dynamic schedule, which needs nothing done on the host.
extern "C" void __kmpc_dispatch_deinit(void* /*location*/, int /*thread*/) {}
