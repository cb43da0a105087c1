#include "launch.hpp"

#include <bit>
#include <cstring>
#include <optional>
#include <string_view>

#include <sycl/ext/oneapi/experimental/raw_kernel_arg.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>

#include "bindings.hpp"
#include "memory.hpp"

namespace spoke::python {
namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using sycl::ext::spoke::number_kind;
using sycl::ext::spoke::parameter;
using sycl::ext::spoke::parameter_kind;
using number_bits = std::optional<std::uint64_t>;

template <typename T>
const T* instance_of(nb::handle object) {
  return nb::isinstance<T>(object) && nb::inst_ready(object) ? nb::inst_ptr<T>(object) : nullptr;
}

bool is_sequence(nb::handle object) {
  return PyList_Check(object.ptr()) || PyTuple_Check(object.ptr());
}

std::optional<std::int64_t> small_integer(nb::handle object) {
  if (!PyLong_CheckExact(object.ptr())) return {};
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  return overflow == 0 ? std::optional(value) : std::nullopt;
}

number_bits bits_of_real(const parameter& wanted, double value) {
  if (wanted.number != number_kind::floating_point) return {};
  if (wanted.bytes == sizeof(double)) return std::bit_cast<std::uint64_t>(value);
  if (wanted.bytes == sizeof(float)) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return {};
}

number_bits bits_of_integer(const parameter& wanted, std::int64_t value) {
  if (wanted.number == number_kind::floating_point)
    return bits_of_real(wanted, static_cast<double>(value));
  const std::int64_t excess = value >> (8 * wanted.bytes - 1);
  const bool fits = excess == 0 || (excess == 1 && wanted.number != number_kind::signed_integer) ||
                    (excess == -1 && wanted.number != number_kind::unsigned_integer);
  return fits ? number_bits(value) : std::nullopt;
}

// A scalar of ctypes or NumPy is a buffer with no dimensions.
number_bits bits_of_buffer(const parameter& wanted, nb::handle object) {
  Py_buffer view;
  if (PyObject_CheckBuffer(object.ptr()) == 0) return {};
  if (PyObject_GetBuffer(object.ptr(), &view, PyBUF_FULL_RO) != 0) {
    PyErr_Clear();
    return {};
  }
  std::string_view format = view.format != nullptr ? view.format : "B";
  if (format.starts_with('<')) format.remove_prefix(1);
  const std::string_view codes =
      wanted.number == number_kind::floating_point ? "efd" : "?cbBhHiIlLqQ";
  number_bits bits;
  if (view.ndim == 0 && static_cast<std::size_t>(view.len) == wanted.bytes && format.size() == 1 &&
      codes.find(format) != std::string_view::npos)
    std::memcpy(&bits.emplace(), view.buf, wanted.bytes);
  PyBuffer_Release(&view);
  return bits;
}

number_bits bits_of_number(const parameter& wanted, nb::handle object) {
  if (wanted.kind != parameter_kind::value || wanted.number == number_kind::none ||
      wanted.bytes > sizeof(std::uint64_t))
    return {};
  if (const auto value = small_integer(object)) return bits_of_integer(wanted, *value);
  if (PyFloat_CheckExact(object.ptr())) return bits_of_real(wanted, PyFloat_AsDouble(object.ptr()));
  return bits_of_buffer(wanted, object);
}

}  // namespace

bool launch::read_arguments(nb::handle given) {
  const auto parameters = sycl::ext::spoke::get_parameters(kernel_);
  if (!is_sequence(given) || nb::len(given) != parameters.count) return false;
  arguments_.reserve(parameters.count);
  uses_.reserve(parameters.count);
  for (std::size_t i = 0; i < parameters.count; ++i)
    if (!read_argument(parameters.first[i], nb::object(given[i]))) return false;
  return true;
}

bool launch::read_argument(const parameter& wanted, nb::handle given) {
  if (wanted.kind == parameter_kind::pointer && read_memory(wanted, given)) return true;
  if (const number_bits bits = bits_of_number(wanted, given)) {
    arguments_.push_back({form::number, wanted.bytes, *bits});
  } else if (const auto* local = instance_of<local_memory>(given)) {
    arguments_.push_back({form::local, local->bytes});
  } else if (const auto* raw = instance_of<raw_value>(given)) {
    arguments_.push_back(
        {form::raw, raw->bytes.size(), reinterpret_cast<std::uintptr_t>(raw->bytes.data())});
    uses_.push_back({nb::borrow(given)});
  } else {
    return false;
  }
  return true;
}

bool launch::read_memory(const parameter& wanted, nb::handle given) {
  if (given.is_none()) {
    arguments_.push_back({form::pointer});
    return true;
  }
  const auto* bytes = instance_of<memory>(given);
  if (bytes == nullptr || (bytes->is_read_only && !wanted.is_const)) return false;
  if (bytes->home != queue_ && (bytes->home.get_device() != queue_.get_device() ||
                                bytes->home.get_context() != queue_.get_context()))
    return false;
  arguments_.push_back({form::pointer, 0, bytes->first});
  uses_.push_back({nb::borrow(given), bytes->first, bytes->bytes});
  return true;
}

// Returns the number of dimensions, or 0.
std::size_t launch::read_range(nb::handle given, sizes& range) {
  const std::size_t count = is_sequence(given) ? nb::len(given) : 0;
  if (count > range.size()) return 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto size = small_integer(nb::object(given[i]));
    if (!size || *size < 0) return 0;
    range[i] = *size;
  }
  return count;
}

bool launch::read_ranges(nb::handle global, nb::handle local) {
  dimensions_ = read_range(global, global_);
  has_groups_ = !local.is_none();
  return dimensions_ != 0 && (!has_groups_ || read_range(local, local_) == dimensions_);
}

template <int Dimensions>
void launch::describe_space(sycl::handler& commands) const {
  sycl::range<Dimensions> global;
  sycl::range<Dimensions> local;
  for (int i = 0; i < Dimensions; ++i) {
    global[i] = global_[i];
    local[i] = local_[i];
  }
  if (has_groups_)
    commands.parallel_for(sycl::nd_range<Dimensions>(global, local), kernel_);
  else
    commands.parallel_for(global, kernel_);
}

void launch::describe(sycl::handler& commands) const {
  for (int index = 0; const argument& each : arguments_) {
    void* const address = reinterpret_cast<void*>(each.bits);
    if (each.kind == form::pointer)
      commands.set_arg(index, address);
    else if (each.kind == form::local)
      commands.set_arg(index, syclex::work_group_memory<char[]>(each.bytes, commands));
    else
      commands.set_arg(
          index, syclex::raw_kernel_arg(each.kind == form::raw ? address : &each.bits, each.bytes));
    ++index;
  }
  if (dimensions_ == 1) return describe_space<1>(commands);
  if (dimensions_ == 2) return describe_space<2>(commands);
  describe_space<3>(commands);
}

}  // namespace spoke::python
