// Refuses kernels that hold what only the host can use: references, `this` captured by accident,
// containers that own memory, and SYCL's host objects. A kernel reaches its device as plain bytes.
#pragma once

namespace clang {
class Sema;
}

namespace spoke::plugin {

// Needs: every template instantiated.
void check_captures(clang::Sema& sema);

}  // namespace spoke::plugin
