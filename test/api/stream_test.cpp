#include <optional>
#include <sstream>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using sycl::endl;

std::vector<std::string> sorted_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  std::ranges::sort(lines);
  return lines;
}

class stream_test : public test::on_every_device {
 protected:
  // What has been printed by the time that the command's event is complete.
  template <typename Launch>
  std::string output_of(std::size_t total_bytes, const Launch& launch) {
    testing::internal::CaptureStdout();
    queue
        .submit([&](sycl::handler& commands) {
          launch(commands, sycl::stream(total_bytes, 64, commands));
        })
        .wait();
    return testing::internal::GetCapturedStdout();
  }

  template <typename Write>
  std::string output_of_task(const Write& write, std::size_t total_bytes = 1024) {
    return output_of(total_bytes, [&](sycl::handler& commands, const sycl::stream& out) {
      commands.single_task([=] { write(out); });
    });
  }

  std::string numbered_lines(std::size_t total_bytes, std::size_t items) {
    return output_of(total_bytes, [&](sycl::handler& commands, const sycl::stream& out) {
      commands.parallel_for(items, [=](std::size_t i) {
        out << sycl::setw(4) << sycl::flush;  // neither takes any room
        if (i % 3 == 0) out << "work-item " << sycl::setw(5) << i << '.' << endl;
      });
    });
  }
};

TEST_P(stream_test, writes_every_kind_of_value) {
  EXPECT_EQ(output_of_task([](const sycl::stream& out) {
              out << true << ' ' << std::int8_t{-8} << ' ' << std::uint8_t{200} << ' ' << short{-3}
                  << ' ' << LLONG_MIN << ' ' << ULLONG_MAX << ' ' << 0.1F << ' ' << -INFINITY
                  << endl;
              const sycl::int4 vector(1, 2, 3, 4);
              out << "" << "more than sixteen characters " << vector << "; "
                  << vector.swizzle<3, 0>() << endl;
              out << sycl::id(1, 2) << sycl::range(3) << reinterpret_cast<int*>(0xa0) << ' '
                  << sycl::raw_global_ptr<int>() << ' ' << sycl::nd_range<1>(4, 2);
            }),
            "true -8 200 -3 -9223372036854775808 18446744073709551615 0.1 -inf\n"
            "more than sixteen characters 1, 2, 3, 4; 4, 1\n"
            "{1, 2}{3}0xa0 0x0 nd_range(global_range: {4}, local_range: {2}, offset: {0})");
}

TEST_P(stream_test, writes_doubles_and_halves) {
  require(sycl::aspect::fp64);
  require(sycl::aspect::fp16);
  EXPECT_EQ(output_of_task([](const sycl::stream& out) {
              out << sycl::half(-1.5F) << ' ' << sycl::setprecision(17) << 0.1;
            }),
            "-1.5 0.10000000000000001");
}

TEST_P(stream_test, manipulators_last_until_a_flush_but_for_the_base_prefix_and_the_sign) {
  EXPECT_EQ(output_of_task([](const sycl::stream& out) {
              out << sycl::hex << 255 << ' ' << short{-1} << ' ' << sycl::showbase << 255U << ' '
                  << sycl::oct << 8 << ' ' << sycl::dec << 8 << sycl::hex << endl;
              out << sycl::showpos << 16 << endl << 16U << ' ' << sycl::hex << 16 << endl;
              out << sycl::noshowbase << sycl::noshowpos << sycl::hex << 16 << endl;
              out << sycl::setw(4) << 1 << '|' << 22 << "|" << sycl::setw(3) << "a" << endl;
              out << sycl::setprecision(2) << sycl::fixed << 1234.5F << ' ' << sycl::scientific
                  << 1234.5F << ' ' << sycl::hexfloat << 1.5F << ' ' << sycl::defaultfloat
                  << 1.25e-3F << endl
                  << 1234.5F;
            }),
            "ff ffff 0xff 010 8\n+16\n+16 0x10\n10\n   1|  22|  a\n"
            "1234.50 1.23e+03 0x1.8p+0 0.0012\n1234.5");
}

TEST_P(stream_test, a_stream_just_large_enough_holds_every_line_unmixed) {
  std::vector<std::string> lines;
  for (int i = 0; i < 3001; i += 3) {
    const std::string number = std::to_string(i);
    lines.push_back("work-item " + std::string(5 - number.size(), ' ') + number + '.');
  }
  EXPECT_EQ(sorted_lines(numbered_lines(lines.size() * 17, 3001)), lines);
}

TEST_P(stream_test, a_stream_that_overflows_prints_whole_lines) {
  const std::string text = numbered_lines(200, 90000);
  EXPECT_GE(text.size(), 17U);
  EXPECT_LE(text.size(), 200U);
  for (const std::string& line : sorted_lines(text))
    EXPECT_TRUE(line.size() == 16 && line.starts_with("work-item ") && line.ends_with('.')) << line;
  EXPECT_EQ(numbered_lines(0, 100), "");
}

TEST_P(stream_test, a_statement_longer_than_the_stream_is_cut) {
  const auto count = [](const sycl::stream& out) {
    for (int i = 0; i < 100; ++i) out << i % 10;
  };
  EXPECT_EQ(output_of_task(count, 12), "012345678901");
}

TEST_P(stream_test, copies_share_a_statement_and_other_streams_do_not) {
  const auto launch = [](sycl::handler& commands, const sycl::stream& first) {
    const sycl::stream second(64, 64, commands);
    commands.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
      first << sycl::hex << 10 + item.get_local_id(0);
      second << 10 << endl;
      sycl::group_barrier(item.get_group());
      sycl::stream(first) << 12 << endl;
    });
  };
  EXPECT_EQ(sorted_lines(output_of(64, launch)), sorted_lines("10\n10\nac\nbc\n"));
}

TEST_P(stream_test, a_hierarchical_kernel_writes_once_for_a_group_and_once_for_an_item) {
  const auto launch = [](sycl::handler& commands, const sycl::stream& out) {
    commands.parallel_for_work_group(sycl::range(2), sycl::range(2), [=](sycl::group<1> group) {
      out << "group " << group.get_group_id() << endl;
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { out << item.get_global_id() << endl; });
      out << "end" << endl;
    });
  };
  EXPECT_EQ(sorted_lines(output_of(256, launch)),
            sorted_lines("group {0}\n{0}\n{1}\nend\ngroup {1}\n{2}\n{3}\nend\n"));
}

TEST_P(stream_test, output_comes_before_whatever_waits_for_the_kernels_buffers) {
  sycl::buffer<int> number(1);
  testing::internal::CaptureStdout();
  for (int round = 1; round <= 3; ++round)
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor value(number, commands);
      const sycl::stream out(16, 16, commands);
      commands.single_task([=] { out << (value[0] = round == 1 ? 5 : value[0] + 1); });
    });
  EXPECT_EQ(sycl::host_accessor(number)[0], 7);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "567");
}

TEST_P(stream_test, misuse_is_refused) {
  std::optional<sycl::stream> kept;
  queue.submit([&](sycl::handler& commands) { kept.emplace(8, 8, commands); });
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"in a kernel"}, [&] { *kept << 1; }));
  EXPECT_TRUE(test::throws(sycl::errc::kernel_argument, {"16 sycl::stream"}, [&] {
    queue.submit([&](sycl::handler& commands) {
      std::array<std::optional<sycl::stream>, 17> streams;
      for (auto& each : streams) each.emplace(8, 8, commands);
      commands.single_task([=] { *streams[16] << 1; });
    });
  }));
}

SPOKE_TEST_ON_EVERY_DEVICE(stream_test);

}  // namespace
