#include "runtime/accessor.hpp"

#include "runtime/command_group.hpp"
#include "runtime/errors.hpp"

namespace spoke::runtime {
namespace {

thread_local accessor_finder* current_finder = nullptr;

}  // namespace

accessor::accessor(buffer& source, const abi::box& box, abi::access use,
                   const abi::properties& values, bool placeholder, bool on_device)
    : object_with_properties(values),
      layout_(layout_of(box)),
      first_byte_(source.bytes().begin + first_byte_of(box)),
      placeholder_(placeholder),
      on_device_(on_device) {
  check_bounds(box, "an accessor");
  const bool no_init = values.has(abi::property::no_init);
  if (no_init && use == abi::access::read)
    fail(error_kind::invalid,
         "an accessor that only reads cannot have no_init, which discards what it would read.");
  // A ranged accessor depends on its whole buffer, and discards only its own range.
  const bool discards = no_init || use == abi::access::overwrite;
  need_ = {.memory = source.memory(),
           .bytes = source.bytes(),
           .reads = !discards || layout_.bytes() < source.bytes().size(),
           .writes = use != abi::access::read};
}

void accessor::check_origin() const {
  if (on_device_ && need_.bytes.begin % sub_buffer_alignment != 0)
    fail(error_kind::invalid,
         "a sub-buffer starts {} bytes into its buffer, and a device needs a multiple of {} "
         "(info::device::mem_base_addr_align, in bits). Move its start, or use a ranged accessor.",
         need_.bytes.begin, sub_buffer_alignment);
}

std::uintptr_t accessor::marked_state() const {
  return reinterpret_cast<std::uintptr_t>(this) | (placeholder_ ? abi::placeholder_mark : 0) |
         (properties().has(abi::property::no_init) ? abi::no_init_mark : 0);
}

// A host task that uses the same placeholder may be reading the address, which rarely changes.
void accessor::show_on_host(std::byte* storage_address) {
  if (host_address_ != first_in(storage_address)) host_address_ = first_in(storage_address);
}

void accessor::acquire_host_access(buffer& source) {
  host_source_ = ref(&source);
  show_on_host(host_access_.emplace(need_).storage_address());
}

accessor_finder::accessor_finder(std::span<const std::byte> closure,
                                 std::pmr::vector<std::size_t>& offsets)
    : closure_(closure), offsets_(offsets), outer_(std::exchange(current_finder, this)) {}

accessor_finder::~accessor_finder() { current_finder = outer_; }

void accessor_finder::note(const abi::accessor_slot* copy) {
  accessor_finder* finder = current_finder;
  if (finder == nullptr) return;
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(copy) -
                             reinterpret_cast<std::uintptr_t>(finder->closure_.data());
  if (offset < finder->closure_.size()) finder->offsets_.push_back(offset);
}

void accessor_finder::note_local() {
  if (accessor_finder* finder = current_finder) finder->saw_local_accessor_ = true;
}

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;

namespace {

accessor_slot create(object* buffer, const box& part, access use, const properties& values,
                     command_group* group, bool on_device) {
  return runtime::at_boundary([&] {
    auto& source = as<runtime::buffer>(buffer);
    auto made =
        runtime::make<runtime::accessor>(source, part, use, values, group == nullptr, on_device);
    if (group != nullptr) group->add_accessor(*made, &source);
    return made.detach()->slot();
  });
}

}  // namespace

accessor_slot create_accessor(object* buffer, const box& part, access use, const properties& values,
                              command_group* group) {
  return create(buffer, part, use, values, group, false);
}

accessor_slot create_device_accessor(object* buffer, const box& part, access use,
                                     const properties& values, command_group* group) {
  return create(buffer, part, use, values, group, true);
}

accessor_slot create_host_accessor(object* buffer, const box& part, access use,
                                   const properties& values) {
  return runtime::at_boundary([&] {
    auto& source = as<runtime::buffer>(buffer);
    auto made = runtime::make<runtime::accessor>(source, part, use, values, false);
    made->acquire_host_access(source);
    return made.detach()->slot();
  });
}

bool is_placeholder(object* accessor) noexcept {
  return as<runtime::accessor>(accessor).is_placeholder();
}

void note_accessor_copy(const accessor_slot* copy) noexcept {
  retain(copy->state);
  runtime::accessor_finder::note(copy);
}

void note_local_accessor_copy() noexcept { runtime::accessor_finder::note_local(); }

}  // namespace spoke::abi
