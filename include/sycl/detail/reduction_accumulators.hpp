// Where a reduction keeps its values while a group works, and how they reach its variable.
//
// Each group leaves its totals in scratch memory, and the last group to finish combines them in a
// fixed order. The only group of a launch updates the variable itself.
#pragma once

#include <cstddef>
#include <new>
#include <optional>
#include <type_traits>

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/collectives.hpp>
#include <sycl/detail/reduction_layout.hpp>

namespace sycl::detail {

// What `sycl::reduction` returns. `Target` is a pointer or an accessor.
template <typename T, typename Operation, typename Target, bool HasIdentity, int Dimensions = 0,
          std::size_t Count = 1>
struct reduction_variable {
  using value_type = T;
  using operation_type = Operation;
  using partial = std::conditional_t<HasIdentity, T, std::optional<T>>;
  static constexpr bool has_identity = HasIdentity;
  static constexpr int dimensions = Dimensions;
  static constexpr std::size_t count = Count;

  Target target;
  Operation operation;
  partial identity;
  bool discards_initial_value;
  std::size_t local_offset = 0;
  std::size_t scratch_offset = 0;

  partial operator()(const partial& x, const partial& y) const {
    if constexpr (HasIdentity)
      return static_cast<T>(operation(x, y));
    else
      return over_optionals<T, const Operation&>{operation}(x, y);
  }

  void update(std::size_t index, const partial& total) const {
    T& variable = address()[index];
    if constexpr (HasIdentity)
      variable = discards_initial_value ? total : (*this)(variable, total);
    else
      variable = *(*this)(variable, total);
  }

  T* address() const {
    if constexpr (std::is_pointer_v<Target>)
      return target;
    else
      return target.template get_multi_ptr<access::decorated::no>().get();
  }

  template <typename Cell>
  Cell* local_memory() const {
    return reinterpret_cast<Cell*>(static_cast<char*>(__spoke_local_memory()) + local_offset);
  }

  // `count` of them for each group.
  partial* group_totals() const {
    return reinterpret_cast<partial*>(static_cast<char*>(__spoke_scratch_memory()) +
                                      scratch_offset);
  }
};

// Spans up to this long stay in each work-item's own memory.
inline constexpr std::size_t short_span = 16;

inline std::size_t member_index() {
  return std::size_t{__spoke_sub_group_id()} * __spoke_sub_group_max_size() +
         __spoke_sub_group_local_id();
}

template <typename Visit>
void share_out(std::size_t count, const Visit& visit) {
  for (std::size_t start = 0; start < count; start += local_linear_size())
    if (start + member_index() < count) visit(start + member_index());
}

template <typename Variable>
void publish(const Variable& variable, std::size_t index, const typename Variable::partial& total) {
  if (__spoke_group_count(0) == 1)
    variable.update(index, total);
  else
    ::new (variable.group_totals() + __spoke_group_id(0) * Variable::count + index)
        typename Variable::partial(total);
}

// The last step for a long span: each member takes whole elements.
template <typename Variable>
void finish_by_element(const Variable& variable) {
  detail::share_out(Variable::count, [&](std::size_t index) {
    typename Variable::partial total = variable.identity;
    for (std::size_t group = 0; group < __spoke_group_count(0); ++group)
      total = variable(total, variable.group_totals()[group * Variable::count + index]);
    variable.update(index, total);
  });
}

// A copy of the variable for each work-item.
template <typename Variable>
class private_accumulator {
  using partial = typename Variable::partial;
  using operation = typename Variable::operation_type;
  static constexpr bool uses_builtin = is_built_in<operation, partial>;
  static constexpr std::size_t slots =
      larger<std::size_t>(1, smaller<std::size_t>(32, 1024 / sizeof(partial)));

 public:
  using variable = Variable;
  static constexpr std::size_t local_bytes = uses_builtin ? 0 : slots * sizeof(partial);
  static constexpr std::size_t scratch_bytes_per_group = Variable::count * sizeof(partial);

  // An object of its own, so that an index known only at run time keeps nothing else in memory.
  union storage {
    storage() {}
    ~storage() {}
    partial values[Variable::count];  // which need not have a default constructor
  };

  private_accumulator(const Variable& reduced, storage&& own)
      : variable_(reduced), values_(own.values) {
    for (partial& value : own.values) ::new (&value) partial(reduced.identity);
  }

  const partial& identity() const { return variable_.identity; }

  void combine(std::size_t index, const typename Variable::value_type& x) {
    values_[index] = variable_(values_[index], x);
  }

  void publish_totals() const {
    for (std::size_t index = 0; index < Variable::count; ++index) {
      const partial total = total_for_leader(values_[index]);
      if (member_index() == 0) detail::publish(variable_, index, total);
    }
  }

  void finish() const {
    if constexpr (Variable::count > short_span) {
      detail::finish_by_element(variable_);
    } else {
      for (std::size_t index = 0; index < Variable::count; ++index) {
        partial own = variable_.identity;
        detail::share_out(__spoke_group_count(0), [&](std::size_t group) {
          own = variable_(own, variable_.group_totals()[group * Variable::count + index]);
        });
        const partial total = total_for_leader(own);
        if (member_index() == 0) variable_.update(index, total);
      }
    }
  }

 private:
  partial total_for_leader(const partial& own) const {
    if constexpr (uses_builtin)
      return builtin_collective<collective::reduce, memory_scope::work_group,
                                operation_on<operation, partial>>(own);
    else
      return total_through_local_memory(own);
  }

  // Sub-groups put their totals into the slots, in several rounds if they outnumber them.
  partial total_through_local_memory(const partial& own) const {
    const sub_group members{in_kernel{}};
    const std::size_t sub_groups = members.get_group_linear_range();
    const bool is_last = members.get_local_linear_id() + 1 == members.get_local_linear_range();
    const partial scanned = detail::scan_sub_group(sub_group(in_kernel{}), own, variable_);

    partial* const slot = variable_.template local_memory<partial>();
    for (std::size_t first = 0; first < sub_groups; first += slots) {
      if (const std::size_t i = members.get_group_linear_id() - first; is_last && i < slots)
        ::new (slot + i) partial(first == 0 ? scanned : variable_(slot[i], scanned));
      __spoke_barrier(spoke::abi::scope::work_group);
    }
    partial total = variable_.identity;
    if (member_index() == 0)
      for (std::size_t i = 0; i < smaller(sub_groups, slots); ++i)
        total = variable_(total, slot[i]);
    __spoke_barrier(spoke::abi::scope::work_group);
    return total;
  }

  const Variable& variable_;
  partial* values_;
};

// One copy of a long span for each group, which its members update atomically. It is in local
// memory if that is sure to fit, and otherwise follows the groups' totals in scratch memory.
template <typename Variable>
class group_accumulator {
  using T = typename Variable::value_type;
  using operation = typename Variable::operation_type;
  static constexpr bool uses_builtin = is_built_in<operation, T> && is_number<T> &&
                                       sizeof(T) >= 4 &&
                                       operation_on<operation, T> != known_operation::multiplies;
  using cell = std::conditional_t<uses_builtin, T, word_for<T>>;
  static constexpr std::size_t table_bytes = Variable::count * sizeof(cell);

 public:
  using variable = Variable;
  static constexpr std::size_t local_bytes = table_bytes <= 8192 ? table_bytes : 0;
  static constexpr std::size_t scratch_bytes_per_group =
      local_bytes != 0 ? table_bytes : 2 * table_bytes;

  struct storage {};

  group_accumulator(const Variable& reduced, storage) : variable_(reduced) {
    detail::share_out(Variable::count, [&](std::size_t i) { table()[i] = to_cell(identity()); });
    __spoke_barrier(spoke::abi::scope::work_group);
  }

  const T& identity() const { return variable_.identity; }

  void combine(std::size_t index, const T& x) const {
    if constexpr (uses_builtin)
      update_atomically<operation>(table() + index, x, memory_order::relaxed,
                                   memory_scope::work_group);
    else
      change_atomically(
          table() + index, [&](cell found) { return to_cell(variable_(from_cell(found), x)); },
          memory_order::relaxed, memory_scope::work_group);
  }

  void publish_totals() const {
    __spoke_barrier(spoke::abi::scope::work_group);
    detail::share_out(Variable::count,
                      [&](std::size_t i) { detail::publish(variable_, i, from_cell(table()[i])); });
  }

  void finish() const { detail::finish_by_element(variable_); }

 private:
  cell* table() const {
    if constexpr (local_bytes != 0)
      return variable_.template local_memory<cell>();
    else
      return reinterpret_cast<cell*>(variable_.group_totals()) +
             (__spoke_group_count(0) + __spoke_group_id(0)) * Variable::count;
  }

  static cell to_cell(const T& value) {
    cell result{};
    __builtin_memcpy(&result, static_cast<const void*>(&value), sizeof(T));
    return result;
  }

  T from_cell(cell stored) const {
    T result = identity();
    __builtin_memcpy(static_cast<void*>(&result), &stored, sizeof(T));
    return result;
  }

  const Variable& variable_;
};

template <typename Variable>
using accumulator_for =
    std::conditional_t<(Variable::count > short_span) && Variable::has_identity &&
                           sizeof(typename Variable::value_type) <= 8,
                       group_accumulator<Variable>, private_accumulator<Variable>>;

}  // namespace sycl::detail
