"""Each header of sycl_khr_split_headers gives what the extension lists, with no other's help.

Usage: split_headers_test.py SPOKE++ INCLUDE_FOLDER
"""

import subprocess
import sys
from pathlib import Path

# The body of a function that uses the header.
USES = {
    "accessor": "accessor<int> a; host_accessor<int> h; local_accessor<int> l;"
    "use(no_init, read_only);",
    "atomic": "int n; atomic_ref<int, memory_order::relaxed, memory_scope::device>(n)++;"
    "atomic_fence(memory_order::acquire, memory_scope::device);"
    "atomic_store(*any<atomic<int>>, 1);",
    "backend": "use(get_native<backend::opencl>(make_device<backend::opencl>({})));",
    "bit": "use(bit_cast<int>(1.0F));",
    "buffer": "buffer<int> b(1, property::buffer::use_host_ptr()); use(buffer_allocator<int>());",
    "builtins_common": "use(clamp(1.0F, 0.0F, 2.0F), mix(1.0, 2.0, 0.5));",
    "builtins_geometric": "use(dot(1.0F, 2.0F), length(1.0));",
    "builtins_integer": "use(clz(1U), mul_hi(1, 2), max(1, 2));",
    "builtins_math": "int e; use(frexp(1.0F, &e), native::sin(1.0F), half_precision::exp(1.0F));",
    "builtins_relational": "use(isnan(1.0F), select(1, 2, true));",
    "byte": "use(byte{});",
    "context": "use(context().get_info<info::context::devices>());",
    "device": "use(device(aspect_selector(aspect::fp64)).get_info<info::device::name>(),"
    "device::get_devices(), gpu_selector_v);",
    "event": "use(event().get_profiling_info<info::event_profiling::command_end>());",
    "exception": "use(exception(make_error_code(errc::build)), async_handler(), sycl_category());",
    "functional": "use(plus<>()(1, 2), maximum<int>()(1, 2), logical_or<>()(true, false));",
    "group_algorithms": "use(group_broadcast(*any<sub_group>, 1),"
    "joint_reduce(*any<group<1>>, any<int>, any<int>, plus<>()));",
    "groups": "group_barrier(*any<group<2>>); any<device_event>->wait(); use(*any<sub_group>);",
    "half": "use(half(1) + half(2));",
    "handler": "any<handler>->single_task([] {});",
    "hierarchical_parallelism": "use(private_memory<int>(*any<group<1>>)(*any<h_item<1>>));",
    "image": "use(sizeof(sampled_image<2>), sizeof(unsampled_image<1>), image_sampler{}, no_init,"
    "sizeof(property::image::use_host_ptr), sizeof(image_allocator));",
    "index_space": "use(nd_range<1>(range(2), range(1)), any<item<1>>->get_id() + id(1),"
    "any<nd_item<1>>->get_global_id());",
    "interop_handle": "use(any<interop_handle>->get_backend());",
    "kernel_bundle": "use(get_kernel_ids(), sizeof(specialization_id<int>),"
    "any<kernel>->get_info<info::kernel::num_args>(),"
    "build(*any<kernel_bundle<bundle_state::input>>));",
    "kernel_handler": "use(sizeof(kernel_handler));",
    "marray": "use(mint2(1, 2) + marray<int, 2>(3));",
    "math": "use(sin(1.0F), abs(1), step(1.0, 2.0), dot(1.0, 2.0), isinf(1.0));",
    "multi_ptr": "use(*raw_private_ptr<int>(), decorated_local_ptr<int>(), global_ptr<int>());",
    "platform": "use(platform().get_info<info::platform::name>());",
    "property_list": "use(property_list());",
    "queue": "queue(property::queue::in_order()).parallel_for(4, [](auto) {}).wait();",
    "reduction": "use(reduction(any<int>, plus<>(),"
    "property::reduction::initialize_to_identity()));",
    "span": "use(span<int, dynamic_extent>().size());",
    "stream": "*any<stream> << setw(2) << 1.5F << endl;",
    "type_traits": "use(is_property_v<int>, is_group_v<int>, is_device_copyable_v<int>,"
    "any_device_has_v<aspect::gpu>, remove_decoration_t<int>(), known_identity_v<plus<>, int>);",
    "usm": "use(malloc_shared<int>(1, *any<queue>), sizeof(usm_allocator<int, usm::alloc::host>));",
    "vec": "use(float4(1).swizzle<elem::x, elem::y>().convert<int, rounding_mode::rtz>());",
    "version": "use(SYCL_LANGUAGE_VERSION, SYCL_KHR_QUEUE_FLUSH);",
}

PROGRAM = """#include <sycl/khr/split_headers/{header}.hpp>
static_assert(SYCL_KHR_SPLIT_HEADERS == 1);
#ifdef _GLIBCXX_IOSTREAM
#error it brings in <iostream>, as only sycl.hpp should
#endif
template <typename T> T* any;
template <typename... T> void use(const T&...);
namespace sycl {{ void test() {{ {body} }} }}
"""


def main() -> int:
    compiler, include = sys.argv[1:]
    present = {file.stem for file in Path(include, "sycl/khr/split_headers").iterdir()}
    failed = present ^ USES.keys()
    for header, body in USES.items():
        command = [compiler, "-std=c++17", "-fsyntax-only", "-Werror", "-xc++", "-"]
        program = PROGRAM.format(header=header, body=body)
        if subprocess.run(command, input=program, text=True, check=False).returncode != 0:
            failed.add(header)
    print("failed:", ", ".join(sorted(failed)) or "none")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
