// The selection settings, and the order, numbers and records of devices, over made-up drivers.
#include <random>

#include <gtest/gtest.h>

#include "backend/context.hpp"
#include "runtime/inventory.hpp"

namespace spoke::runtime {
namespace {

using enum backend::device_type;
using backend::device_type;

struct made_up_device final : backend::device {
  const backend::device_info& info() const override { return facts; }
  const compile_target& target() const override { return code; }

  // A device named 's' has two parts, and so has each of those.
  backend::partition_support partitions() const override {
    if (facts.name[0] != 's' || facts.name.size() > 2) return {};
    return {2, false, false, {backend::affinity_domain::l3_cache}};
  }
  std::vector<std::unique_ptr<device>> partition(const backend::partition_rule&) override {
    std::vector<std::unique_ptr<device>> parts;
    for (const char place : {'0', '1'}) {
      auto part = std::make_unique<made_up_device>(*this);
      part->facts.name += place;
      parts.push_back(std::move(part));
    }
    return parts;
  }

  backend::device_info facts;
  compile_target code;
};

struct made_up_platform final : backend::platform {
  const backend::platform_info& info() const override { return facts; }
  std::span<backend::device* const> devices() const override { return listed; }
  std::unique_ptr<backend::context> create_context(std::span<backend::device* const>) override {
    ADD_FAILURE() << "listing devices created a context";
    return nullptr;
  }
  backend::platform_info facts;
  std::deque<made_up_device> owned;
  std::vector<backend::device*> listed;
};

struct hardware {
  char name;
  device_type type;
  std::string uuid{};
};

backend::driver driver_of(std::string name, std::vector<hardware> devices,
                          std::string version = "1") {
  return {name + ".icd", name + version, [=](auto&) {
            auto platform = std::make_unique<made_up_platform>();
            platform->facts.name = name;
            for (const hardware& each : devices) {
              made_up_device& added = platform->owned.emplace_back();
              added.facts.name = each.name;
              added.facts.type = each.type;
              added.facts.uuid = each.uuid;
              added.facts.driver_version = version;
              platform->listed.push_back(&added);
            }
            std::vector<std::unique_ptr<backend::platform>> platforms;
            platforms.push_back(std::move(platform));
            return platforms;
          }};
}

// Capitals are GPUs. In the end opencl:0 is C, opencl:1 is p and opencl:2 is f.
const std::vector<known_backend> workstation = {
    {sycl::backend::cuda, gpu, {driver_of("cuda", {{'A', gpu, "one"}, {'B', gpu, "two"}})}},
    {sycl::backend::native_cpu, cpu, {driver_of("native", {{'n', cpu}})}},
    {sycl::backend::opencl,
     std::nullopt,
     {driver_of("portable", {{'p', cpu}}), driver_of("fpga", {{'f', accelerator}}),
      driver_of("nvidia", {{'C', gpu, "two"}})}}};

std::string names_in(const inventory& found) {
  std::string names;
  for (const abi::platform* platform : found.platforms())
    for (const abi::device* device : platform->devices) names += device->info.name;
  return names;
}

std::string left_by(std::string_view selector, std::string_view older_filter = "") {
  return names_in(inventory(workstation, device_filter(selector, older_filter)));
}

std::vector<const abi::finding*> devices_in(const inventory& found) {
  std::vector<const abi::finding*> devices;
  for (const abi::finding* driver : found.drivers())
    devices.insert(devices.end(), driver->devices.begin(), driver->devices.end());
  return devices;
}

std::string complaint_about(std::string_view selector, std::string_view older_filter = "") {
  try {
    return "nothing is wrong with " + device_filter(selector, older_filter).value();
  } catch (const error& problem) {
    EXPECT_EQ(problem.kind(), error_kind::invalid);
    return problem.what();
  }
}

using row = std::pair<const char*, const char*>;

TEST(device_selector_setting, leaves_the_devices_that_it_names) {
  const row rows[] = {{"", "ABCnpf"},
                      {"*:*", "ABCnpf"},
                      {"cuda:*", "AB"},
                      {"native_cpu:*", "n"},
                      {"*:cpu", "np"},
                      {"*:gpu", "ABC"},
                      {"cuda:1", "B"},
                      {"cuda:1,0", "AB"},
                      {"*:0", "ACn"},
                      {"cuda:7", ""},
                      {"opencl:1,fpga", "pf"},
                      {"opencl:acc", "f"},
                      {"!cuda:*", "Cnpf"},
                      {"cuda:*;!cuda:0", "B"},
                      {"*:*;!*:gpu;!opencl:1", "nf"},
                      {"cuda:0;!cuda:0", ""},
                      {"hip:*;level_zero:gpu", ""},
                      {"opencl:cpu;cuda:0;", "Ap"},
                      {" OpenCL : GPU , 2 ;\t! opencl:0\r\n", "f"},
                      {"ext_oneapi_cuda:gpu", "AB"},
                      {"EXT_ONEAPI_LEVEL_ZERO:*", ""},
                      {"\"cuda:1\"", "B"},
                      {"[opencl:cpu]", "p"},
                      {"[cuda:gpu][cuda:1]", "B"},
                      {"cuda:0.1,0.*,*.*,1.2.3,1.2.*,1.*.*,*.*.*", ""},
                      {"cuda:1,0.0", "B"},
                      {"!*:*.*", "ABCnpf"}};
  for (const auto& [text, want] : rows) EXPECT_EQ(left_by(text), want) << text;
}

TEST(device_selector_setting, lists_sub_devices_in_place_of_their_parent) {
  const std::vector<known_backend> server = {
      {sycl::backend::opencl, std::nullopt, {driver_of("x", {{'a', cpu}, {'s', cpu}})}}};
  const row rows[] = {{"opencl:1.1", "s1"},         {"*:*.*", "s0s1"},
                      {"opencl:0,1.*", "as0s1"},    {"opencl:1,1.0", "ss0"},
                      {"opencl:1.0.*", "s00s01"},   {"opencl:*.*.*;!opencl:1.0", "s10s11"},
                      {"opencl:*.*;!opencl:1", ""}, {"opencl:1;!opencl:1.*", "s"},
                      {"opencl:0.*,1.2", ""}};
  for (const auto& [text, want] : rows)
    EXPECT_EQ(names_in(inventory(server, device_filter(text))), want) << text;
  const inventory one(server, device_filter("opencl:1.0.1"));
  EXPECT_EQ(devices_in(one)[4]->label, "opencl:1.0.1");
  EXPECT_EQ(one.warnings(), "");
}

TEST(device_selector_setting, quotes_what_is_wrong) {
  const row rows[] = {
      {"cude:*", "'cude' is not a backend. Use native_cpu, cuda, opencl, level_zero, hip"},
      {":gpu", "'' is not a backend"},
      {"gpu", "as in *:gpu"},
      {"cuda", "'cuda' does not have the form"},
      {"cuda:", "'cuda:' does not have the form"},
      {"cuda:gpu:0", "does not have the form"},
      {"cuda:0,opencl:0", "';' between terms"},
      {"cuda:GPUs", "'GPUs' is not a device. Use cpu, gpu, fpga"},
      {"cuda:-1", "'-1' is not a device"},
      {"cuda:0,", "'' is not a device"},
      {"cuda:99999999999999999999999", "is not a device"},
      {"cuda:gpu.0", "'gpu.0' does not name sub-devices"},
      {"cuda:*.0", "'*.0' does not"},
      {"cuda:0.*.1", "'0.*.1' does not"},
      {"cuda:0.0.0.0", "'0.0.0.0' does not"},
      {"cuda:0.", "'0.' does not"},
      {"!cuda:0;cuda:*", "Put those terms last"},
      {"{}:{}", "ONEAPI_DEVICE_SELECTOR is '{}:{}'"}};
  for (const auto& [text, want] : rows)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, want, complaint_about(text));
}

TEST(device_selector_setting, does_not_start_a_backend_that_it_rules_out) {
  const row rows[] = {{"*:cpu", "-++"},  {"*:gpu", "+-+"},           {"!opencl:*", "++-"},
                      {"cuda:7", "+--"}, {"!opencl:cpu,gpu", "+++"}, {"!*:cpu,gpu,fpga", "---"},
                      {"!cuda:0", "+++"}};
  for (const auto& [text, want] : rows) {
    const inventory found(workstation, device_filter(text));
    std::string started;
    for (int i = 0; i < 3; ++i) started += found.drivers()[i]->devices.empty() ? '-' : '+';
    EXPECT_EQ(started, want) << text;
  }
}

TEST(device_selector_setting, warns_of_what_has_no_effect) {
  const auto warnings = [](const char* selector, const char* older = "") {
    return inventory(workstation, device_filter(selector, older)).warnings();
  };
  EXPECT_EQ(warnings("cuda:*;!cuda:0"), "");
  EXPECT_EQ(warnings("cuda:1,2"),
            "The term 'cuda:2' of ONEAPI_DEVICE_SELECTOR matches no device.\n");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "none has sub-devices", warnings("cuda:*.*"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "SYCL_DEVICE_FILTER is ignored",
                      warnings("*:*", "gpu"));
}

TEST(device_filter_setting, takes_optional_fields_and_numbers_within_the_backend) {
  const row rows[] = {{"gpu", "ABC"},
                      {"opencl", "Cpf"},
                      {"opencl:cpu:1", "p"},
                      {"opencl:cpu:0", ""},
                      {"cuda:1,acc", "Bf"},
                      {"*:*:1", "Bp"},
                      {"host", "n"},
                      {"1", "Bp"},
                      {" OpenCL : ACC , ", "f"},
                      {"*", "ABCnpf"},
                      {"ext_oneapi_cuda:gpu:0", "A"}};
  for (const auto& [text, want] : rows) EXPECT_EQ(left_by("", text), want) << text;
  EXPECT_EQ(left_by("cuda:0", "nonsense"), "A");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "SYCL_DEVICE_FILTER is 'cuda:gup': 'gup' is not",
                      complaint_about("", "cuda:gup"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "names two", complaint_about("", "cpu:gpu"));
}

TEST(inventory, says_which_entries_are_the_same_hardware) {
  const inventory found(workstation, device_filter(""));
  std::string text;
  for (const abi::finding* each : devices_in(found))
    text += each->name + '=' + each->same_hardware + ' ';
  EXPECT_EQ(text, "A= B=opencl:0 n=opencl:1 p=native_cpu:0 f= C=cuda:1 ");
}

TEST(inventory, puts_the_newer_of_two_versions_first) {
  const inventory found({{sycl::backend::opencl,
                          std::nullopt,
                          {driver_of("x", {{'a', cpu}}, "9.2"), driver_of("y", {{'b', cpu}}, "99"),
                           driver_of("x", {{'c', cpu}}, "10.1")}}},
                        device_filter(""));
  EXPECT_EQ(names_in(found), "cba");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "10.1 (x10.1) is newer than 9.2 (x9.2)",
                      found.drivers()[0]->note);
  EXPECT_EQ(found.drivers()[1]->note + found.drivers()[2]->note, "");
  EXPECT_GT(found.platforms()[0]->devices[0]->advantage,
            found.platforms()[2]->devices[0]->advantage);
}

TEST(inventory, records_why_a_driver_or_a_device_is_missing) {
  const auto failing = [](auto&) -> std::vector<std::unique_ptr<backend::platform>> {
    fail(error_kind::runtime, "version 1.2 is too old. Update it. Then reboot.");
  };
  const inventory found({{sycl::backend::opencl,
                          std::nullopt,
                          {{"old.icd", "", failing}, driver_of("x", {{'a', cpu}, {'b', cpu}})}}},
                        device_filter("!opencl:1"));
  EXPECT_EQ(names_in(found), "a");
  EXPECT_EQ(found.drivers()[0]->cause, "version 1.2 is too old");
  EXPECT_EQ(found.drivers()[0]->remedy, "Update it. Then reboot.");
  EXPECT_EQ(found.account(), R"(
  opencl has no device from old.icd: version 1.2 is too old.
  opencl:0 (a) is refused by the selector.
  opencl:1 (b) is left out: the term '!opencl:1' of ONEAPI_DEVICE_SELECTOR discards it.
  ONEAPI_DEVICE_SELECTOR is '!opencl:1'.)");
}

class random_machines : public testing::Test {
 protected:
  int below(int bound) { return static_cast<int>(random_() % bound); }

  std::vector<known_backend> machine() {
    char name = 'A';
    std::vector<known_backend> backends;
    for (const auto id : {sycl::backend::cuda, sycl::backend::native_cpu, sycl::backend::opencl}) {
      backends.push_back({id, std::nullopt, {}});
      for (int drivers = below(4); drivers > 0; --drivers) {
        std::vector<hardware> devices;
        for (int count = below(4); count > 0; --count)
          devices.push_back({name++, static_cast<device_type>(below(3))});
        backends.back().drivers.push_back(
            driver_of(std::to_string(below(2)), devices, std::to_string(below(12))));
      }
    }
    return backends;
  }

  std::string term() {
    const char* const backends[] = {"*", "cuda", "native_cpu", "opencl"};
    const char* const devices[] = {"*", "cpu", "gpu", "fpga", "0", "1", "2"};
    const std::string backend = backends[below(4)];
    return backend + ':' + devices[below(7)];
  }

  std::string carelessly(std::string_view text) {
    std::string typed;
    for (const char letter : text) {
      const std::string gap(std::ispunct(letter) && letter != '_' ? below(3) : 0, ' ');
      typed.append(gap).append(1, below(2) == 0 ? std::toupper(letter) : letter).append(gap);
    }
    return typed;
  }

 private:
  std::mt19937 random_{3};  // NOLINT(bugprone-random-generator-seed): failures must repeat
};

TEST_F(random_machines, every_label_selects_its_device_alone_however_it_is_typed) {
  for (int round = 0; round < 100; ++round) {
    const std::vector<known_backend> backends = machine();
    const inventory all(backends, device_filter(""));
    for (const abi::finding* each : devices_in(all)) {
      const std::string typed = carelessly(each->label);
      EXPECT_EQ(names_in(inventory(backends, device_filter(typed))), each->name) << typed;
      EXPECT_EQ(names_in(inventory(backends, device_filter("", typed))), each->name) << typed;
    }
  }
}

TEST_F(random_machines, terms_unite_and_discards_subtract_and_the_order_stays) {
  for (int round = 0; round < 300; ++round) {
    const std::vector<known_backend> backends = machine();
    const auto left = [&](const std::string& text) {
      return names_in(inventory(backends, device_filter(text)));
    };
    const std::string terms[] = {term(), term(), term()};
    const std::string kept = left(terms[0]) + left(terms[1]);
    const std::string discarded = left(terms[2]);
    std::string want = left("");
    std::erase_if(want, [&](char name) {
      return kept.find(name) == std::string::npos || discarded.find(name) != std::string::npos;
    });
    const std::string text = carelessly(fmt::format("{};{};!{}", terms[0], terms[1], terms[2]));
    EXPECT_EQ(left(text), want) << text;
  }
}

TEST_F(random_machines, any_text_is_accepted_or_quoted) {
  const char* const pieces[] = {"cuda", "gpu", "*", ":", ";", ",",   ".",
                                "!",    "[",   "]", "0", " ", "\xff"};
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int count = below(7); count > 0; --count) text += pieces[below(std::size(pieces))];
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(trim(text)), complaint_about(text));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(trim(text)), complaint_about("", text));
  }
}

}  // namespace
}  // namespace spoke::runtime
