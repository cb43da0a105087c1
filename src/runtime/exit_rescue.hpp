// CUDA shuts down at exit before the static objects that are older than it are destroyed. So the
// buffers that are alive at that point have their contents brought to the host first.
#pragma once

namespace spoke::runtime {

class storage;

// Call the first once a storage has memory on a device, and the second as it is destroyed.
void rescue_at_exit(storage& memory);
void cancel_rescue(storage& memory);

}  // namespace spoke::runtime
