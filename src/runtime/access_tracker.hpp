// Knows where a buffer's bytes are up to date and who uses them, and so which copies and
// dependencies an access needs. It plans only: it touches no memory and no device.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "runtime/timeline.hpp"

namespace spoke::runtime {

// The memory of the host, or of one device.
using place = std::size_t;
inline constexpr place host_place = 0;

struct interval {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

class access_tracker {
 public:
  // Told what one command needs.
  class planner {
   public:
    // Whether one device can copy to or from the other's memory.
    virtual bool are_peers(place /*first*/, place /*second*/) { return false; }
    // The places are peers, or one is the host. Returns the copy's own position.
    virtual position copy(interval bytes, place from, place to, const position& after) = 0;
    virtual void depend_on(const position& earlier) = 0;
    // A fetch names what puts the contents in place. If that is a copy and fails, a later fetch
    // makes another.
    virtual void note_source(const position& /*writer*/) {}
    virtual bool has_failed(const position& /*copy*/) { return false; }

   protected:
    ~planner() = default;
  };

  access_tracker(std::size_t bytes, bool host_has_contents);

  // Brings the contents to `where`. A command does all its fetches before it records an access.
  void fetch(interval bytes, place where, planner& plan);
  void record(interval bytes, place where, bool writes, const position& user, planner& plan);

  // All that may be using the buffer. The second then forgets them.
  std::vector<position> users() const;
  std::vector<position> take_users();

 private:
  struct replica {
    place where;
    position ready;
  };

  // Bytes that share one history.
  struct segment {
    std::size_t end;
    std::vector<replica> replicas;  // those that are up to date
    std::vector<position> readers;  // since the last write
  };
  using iterator = std::map<std::size_t, segment>::iterator;

  iterator split_at(std::size_t offset);
  static void replicate(iterator at, place where, planner& plan);
  static const replica* find(const segment& bytes, place where);
  static void add_reader(segment& bytes, const position& reader);

  std::map<std::size_t, segment> segments_;  // by first byte
};

}  // namespace spoke::runtime
