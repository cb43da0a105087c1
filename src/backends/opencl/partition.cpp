// Sub-devices, through clCreateSubDevices.
#include <algorithm>
#include <array>

#include "backends/opencl/device.hpp"
#include "backends/opencl/driver.hpp"

namespace spoke::opencl {
namespace {

// In the order of backend::affinity_domain.
constexpr std::array<cl_device_affinity_domain, 5> domain_bits = {
    CL_DEVICE_AFFINITY_DOMAIN_NUMA, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE};

std::vector<cl_device_partition_property> spell(const backend::partition_rule& rule) {
  if (rule.kind == backend::partition_kind::equally)
    return {CL_DEVICE_PARTITION_EQUALLY, rule.counts.front(), 0};
  if (rule.kind == backend::partition_kind::by_affinity)
    return {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
            static_cast<cl_device_partition_property>(
                domain_bits[static_cast<std::size_t>(rule.domain)]),
            0};
  std::vector<cl_device_partition_property> words{CL_DEVICE_PARTITION_BY_COUNTS};
  words.insert(words.end(), rule.counts.begin(), rule.counts.end());
  words.insert(words.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  return words;
}

std::vector<cl_device_id> create_parts(const device& whole, const backend::partition_rule& rule) {
  const auto create = whole.driver().cl.clCreateSubDevices;
  const std::string action = "partition " + whole.info().name;
  const std::vector<cl_device_partition_property> words = spell(rule);
  cl_uint count = 0;
  check(create(whole.id(), words.data(), 0, nullptr, &count), action);
  std::vector<cl_device_id> ids(count);
  check(create(whole.id(), words.data(), count, ids.data(), nullptr), action);
  return ids;
}

}  // namespace

backend::partition_support device::partitions() const {
  const device_query query(driver_, id_);
  const cl_uint most =
      std::min(query.get<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), info_.compute_units);
  if (most < 2 || driver_.cl.clCreateSubDevices == nullptr) return {};
  const std::vector<std::size_t> offered = query.sizes(CL_DEVICE_PARTITION_PROPERTIES);
  const auto offers = [&](std::size_t kind) { return std::ranges::count(offered, kind) != 0; };
  backend::partition_support support{
      most, offers(CL_DEVICE_PARTITION_EQUALLY), offers(CL_DEVICE_PARTITION_BY_COUNTS), {}};

  // Drivers also list domains of which there is only one.
  for (std::size_t i = 0; offers(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN) && i < domain_bits.size();
       ++i) {
    const backend::partition_rule rule{
        backend::partition_kind::by_affinity, {}, static_cast<backend::affinity_domain>(i)};
    cl_uint count = 0;
    if (query.has_bits(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, domain_bits[i]) &&
        driver_.cl.clCreateSubDevices(id_, spell(rule).data(), 0, nullptr, &count) == CL_SUCCESS &&
        count >= 2)
      support.domains.push_back(rule.domain);
  }
  return support;
}

backend::partition_rule device::origin_of(const icd::platform& driver, cl_device_id sub_device) {
  std::vector<std::size_t> words = device_query(driver, sub_device).sizes(CL_DEVICE_PARTITION_TYPE);
  words.resize(2);
  if (words[0] == CL_DEVICE_PARTITION_EQUALLY) return {backend::partition_kind::equally, {}};
  const auto* domain = std::ranges::find(domain_bits, words[1]);
  if (words[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN || domain == domain_bits.end())
    return {backend::partition_kind::by_counts, {}};
  return {backend::partition_kind::by_affinity,
          {},
          static_cast<backend::affinity_domain>(domain - domain_bits.begin())};
}

std::vector<std::unique_ptr<backend::device>> device::partition(
    const backend::partition_rule& rule) {
  // Intel's driver refuses to make one part of all the compute units.
  const bool is_whole = rule.counts == std::vector{info_.compute_units};
  const std::vector<cl_device_id> ids = is_whole ? std::vector{id_} : create_parts(*this, rule);
  std::vector<std::unique_ptr<backend::device>> parts;
  parts.reserve(ids.size());
  for (cl_device_id id : ids)
    parts.push_back(std::make_unique<device>(driver_, icd::device{id, ""}, this));
  return parts;
}

}  // namespace spoke::opencl
