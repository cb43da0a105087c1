// At exit, a driver's static objects are destroyed in between the program's, newest first. Those of
// its compiler are made at the first build, so they go earliest.
#pragma once

namespace spoke::opencl {

class native_context;

// Call it once a driver has started. When `drivers_may_be_gone`, nothing is given back to them.
void note_driver_start();
bool drivers_may_be_gone();

// Call it after each build. When `compilers_may_be_gone`, a build would crash or hang.
void note_build();
bool compilers_may_be_gone();

// PoCL compiles as it runs a command, so these contexts' work finishes before the compilers go.
void watch_context(native_context& context);
void forget_context(native_context& context);

}  // namespace spoke::opencl
