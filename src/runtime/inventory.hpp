// Starts the drivers, puts their platforms in order, applies the selection settings, and keeps a
// record of what became of each driver and device.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include <sycl/abi/discovery.hpp>

#include "runtime/backends.hpp"
#include "runtime/device_filter.hpp"
#include "runtime/discovery.hpp"

// See finding_fact.
struct spoke::abi::finding {
  std::string backend;
  std::string outcome;
  std::string cause;
  std::string remedy;
  std::string registration;
  std::string library;
  std::string note;
  std::string name;
  std::string label;
  std::string same_hardware;

  std::vector<const finding*> devices;
  device* listed = nullptr;
};

namespace spoke::runtime {

class inventory {
 public:
  inventory(const std::vector<known_backend>& backends, const device_filter& filter);

  // Those with a device left. Programs tend to take the first, so those with a GPU come first.
  const std::vector<abi::platform*>& platforms() const { return listed_; }
  const std::vector<const abi::finding*>& drivers() const { return drivers_; }
  const std::string& warnings() const { return warnings_; }

  // The lines of an error: one for each device, and for each driver that has none.
  std::string account() const;

 private:
  struct started_platform {
    abi::platform* platform;
    abi::finding* driver;
    bool is_superseded = false;
  };
  struct found_device {
    const abi::device* device;
    abi::finding* finding;
    device_label label;
    std::size_t position;  // in its platform
  };

  void start(const known_backend& owner, const backend::driver& driver,
             std::vector<started_platform>& started);
  static void put_in_order(std::vector<started_platform>& started);
  void add_devices(const started_platform& source, std::size_t& next_number);
  void add_device(const started_platform& source, backend::device& native,
                  const device_label& label, std::size_t position);
  void add_sub_devices(const started_platform& source, backend::device& parent,
                       const device_label& label, std::size_t position);
  void note_same_hardware();

  device_filter filter_;
  std::deque<abi::platform> platforms_;
  std::deque<abi::device> devices_;
  std::vector<std::unique_ptr<backend::device>> sub_devices_;
  std::deque<abi::finding> findings_;
  std::vector<found_device> found_;
  std::vector<abi::platform*> listed_;
  std::vector<const abi::finding*> drivers_;
  std::string warnings_;
};

// The process's own, made on first use. Throws a sycl::exception if a setting is malformed.
const inventory& the_inventory();

}  // namespace spoke::runtime
