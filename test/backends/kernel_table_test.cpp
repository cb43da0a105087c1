#include "runtime/kernels/kernel_table.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <set>
#include <thread>
#include <vector>

#include "backends/fixtures.hpp"
#include "backends/launcher.hpp"
#include "runtime/kernels/build_identity.hpp"
#include "runtime/kernels/code_store.hpp"
#include "support/cache_directory.hpp"
#include "support/files.hpp"
#include "support/shared_library.hpp"

namespace {

namespace fs = std::filesystem;
using namespace spoke;
using namespace spoke::runtime;
using namespace test;

fs::path fake_compiler() { return own_directory() / "libfake_compiler.so"; }

compile_request request_for(std::string_view script) {
  return {script, "symbol", "the_kernel", 8, 8, 16, {}, {}};
}

// The number of the compiler's run that made the code.
std::uint64_t run_of(const stored_code& code) {
  return code.compiled.properties.instructions_per_item;
}

class cache : public testing::Test {
 protected:
  // As a new process would get it.
  static stored_code get(const compile_request& request = request_for("code"),
                         const fs::path& compiler = fake_compiler()) {
    return code_store(compiler).get(request, digest_of(request.bitcode));
  }

  temporary_folder folder;
  setting place{"SPOKE_CACHE_DIR", (folder.path / "my cache/").c_str()};
  setting size{"SPOKE_CACHE_MAX_MB", nullptr};
  setting dumps{"SPOKE_DUMP_DIR", nullptr};
};

TEST_F(cache, serves_a_copied_installation_without_loading_its_compiler) {
  const stored_code first = get();
  const fs::path copy = folder.path / "copy.so";
  fs::copy_file(fake_compiler(), copy);
  const stored_code second = get(request_for("code"), copy);
  EXPECT_EQ(run_of(second), run_of(first));
  EXPECT_EQ(second.compiled.code, "code");
  EXPECT_TRUE(read_file(second.file)->starts_with("code"));
  EXPECT_EQ(dlopen(copy.c_str(), RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

TEST_F(cache, does_not_serve_another_build_of_the_compiler) {
  std::string library = *read_file(fake_compiler());
  const std::string id = *build_identity(fake_compiler());
  library.at(library.find(id)) ^= 1;
  write_file(folder.path / "rebuilt.so", library);
  EXPECT_NE(get(request_for("code"), folder.path / "rebuilt.so").file, get().file);
}

TEST_F(cache, tells_requests_apart_by_every_member) {
  using r = compile_request&;
  std::set<fs::path> files = {get().file};
  for (void (*change)(r) : std::initializer_list<void (*)(r)>{
           [](r x) { x.bitcode = "coda"; }, [](r x) { x.symbol = "other"; },
           [](r x) { x.symbol = "symbolthe_", x.source_name = "kernel"; },
           [](r x) { x.closure_size = 16; }, [](r x) { x.closure_alignment = 16; },
           [](r x) { x.sub_group_size = 8; }, [](r x) { x.variant.kind = launch_kind::range; },
           [](r x) { x.variant.dimensions = 2; }, [](r x) { x.variant.small_indices = true; },
           [](r x) { x.variant.short_rows = true; }, [](r x) { x.variant.local_size[2] = 2; },
           [](r x) { x.target.format = code_format::ptx; },
           [](r x) { x.target.architecture = "a"; }, [](r x) { x.target.format_version = 87; },
           [](r x) { x.target.vectorize = false; }, [](r x) { x.target.math_library = "a"; },
           [](r x) { x.target.identity = "a"; }}) {
    compile_request request = request_for("code");
    change(request);
    EXPECT_TRUE(files.insert(get(request).file).second) << "change " << files.size();
  }
}

TEST_F(cache, replaces_an_entry_that_is_damaged_anywhere) {
  stored_code last = get();
  const auto expect_replaced = [&] {
    const stored_code next = get();
    EXPECT_GT(run_of(next), run_of(last));
    EXPECT_EQ(next.compiled.code, "code");
    EXPECT_EQ(run_of(get()), run_of(next));
    last = next;
  };
  for (std::size_t byte = 0; byte < fs::file_size(last.file); ++byte) {
    SCOPED_TRACE(byte);
    std::string entry = *read_file(last.file);
    entry[byte] ^= 0x10;
    write_file(last.file, entry);
    expect_replaced();
    fs::resize_file(last.file, byte);
    expect_replaced();
  }
  fs::rename(get(request_for("other code")).file, last.file);
  expect_replaced();
  fs::permissions(last.file, fs::perms::others_write, fs::perm_options::add);
  expect_replaced();
}

TEST_F(cache, is_left_out_where_it_cannot_be_made_or_is_turned_off) {
  write_file(folder.path / "file", "");
  for (const auto& [name, value] :
       {std::pair<const char*, std::string>("SPOKE_CACHE_DIR", folder.path / "file/below"),
        {"SPOKE_CACHE_MAX_MB", "0"}}) {
    const setting change(name, value.c_str());
    EXPECT_EQ(get().compiled.code, "code");
    EXPECT_EQ(get().file, "");
  }
}

TEST_F(cache, is_not_used_under_a_folder_where_others_could_replace_it) {
  const stored_code first = get();
  fs::permissions(folder.path, fs::perms::all);
  testing::internal::CaptureStderr();
  const stored_code exposed = get();
  EXPECT_CONTAINS(testing::internal::GetCapturedStderr(), "'" + folder.path.string() + "'");
  EXPECT_GT(run_of(exposed), run_of(first));
  EXPECT_EQ(exposed.file, "");

  fs::permissions(folder.path, fs::perms::all | fs::perms::sticky_bit);
  EXPECT_EQ(run_of(get()), run_of(first));
}

TEST_F(cache, is_not_read_while_dumps_are_wanted) {
  const stored_code first = get();
  const setting wanted("SPOKE_DUMP_DIR", folder.path.c_str());
  EXPECT_GT(run_of(get()), run_of(first));
}

TEST_F(cache, stays_within_its_size_by_dropping_what_was_used_longest_ago) {
  const disk_cache small(folder.path, 16 * 3500);
  const compiled_kernel code{std::string(1050 - sizeof(kernel_properties), 'x'), {}};
  for (const std::uint64_t key : {1, 2, 3}) {
    ASSERT_TRUE(small.write({0, key}, code));
    fs::last_write_time(small.file_of({0, key}),
                        fs::file_time_type::clock::now() - std::chrono::hours(10 - key));
  }
  EXPECT_TRUE(small.read({0, 1}));
  EXPECT_TRUE(small.write({0, 4}, code));
  EXPECT_FALSE(small.write({0, 5}, {std::string(3500, 'x'), {}}));
  for (const std::uint64_t key : {1, 2, 3, 4, 5})
    EXPECT_EQ(small.read({0, key}).has_value(), key != 2 && key != 5) << key;
}

TEST_F(cache, is_where_the_settings_say) {
  const setting home("HOME", "/home/me");
  struct row {
    const char *chosen, *standard, *want;
  };
  for (const row r : {row{" /a b\r", "/x", "/a b"}, row{"~/c", "/x", "/home/me/c"},
                      row{"", "/x", "/x/spoke"}, row{nullptr, "x", "/home/me/.cache/spoke"}}) {
    const setting chosen("SPOKE_CACHE_DIR", r.chosen);
    const setting standard("XDG_CACHE_HOME", r.standard);
    EXPECT_EQ(cache_root(), r.want);
  }
}

TEST_F(cache, names_the_kernel_when_the_compiler_fails_or_is_missing) {
  EXPECT_CONTAINS(message_of(error_kind::build, [] { get(request_for("fail")); }),
                  "'the_kernel' for : the script says so");
  const std::string missing =
      message_of(error_kind::build, [&] { get(request_for("code"), folder.path / "gone.so"); });
  EXPECT_CONTAINS(missing, "'the_kernel'");
  EXPECT_CONTAINS(missing, "gone.so");
}

TEST(cpu_loading, keeps_libraries_apart_with_or_without_their_files) {
  const cpu_device cpu;
  const auto stream = cpu.stream();
  const temporary_folder folder;
  std::vector<std::unique_ptr<backend::kernel>> loaded;
  std::string markers = "....";
  for (const fs::path& file :
       {folder.path / "kept", fs::path(), fs::path(), folder.path / "gone"}) {
    compiled_kernel compiled{*read_file(fake_compiler()), {}};
    compiled.code.at(compiled.code.find("marker:0") + 7) = static_cast<char>('a' + loaded.size());
    if (loaded.empty()) write_file(file, compiled.code + "a trailer");
    char* const marker = &markers[loaded.size()];
    loaded.push_back(cpu.context->load(*cpu.device, request_for(""), compiled, file));
    stream->wait(stream->run({loaded.back().get(), std::as_bytes(std::span(&marker, 1))}));
  }
  EXPECT_EQ(markers, "abcd");
  EXPECT_CONTAINS(*read_file("/proc/self/maps"), (folder.path / "kept").string());
  EXPECT_CONTAINS(
      message_of(error_kind::build,
                 [&] { cpu.context->load(*cpu.device, request_for(""), {"x", {}}, ""); }),
      "'the_kernel'");
}

// Keeps what it was asked to load.
struct recorded_kernel : backend::kernel {
  std::string driver_binary() const override { return "built " + code; }

  std::string code;
  kernel_variant variant;
  std::uint32_t sub_group_size = 0;
};

class table : public cache, public backend::context {
 protected:
  table() {
    for (spoke::abi::kernel& kernel : kernels)
      kernel = {&image, "symbol", "the_kernel", 8, 8, 0, {}};
    load_image("code");
  }

  void load_image(std::string_view script) {
    const digest hash = digest_of(script);
    image = {1, 200, kernels, script.data(), script.size(), {hash[0], hash[1]}};
  }

  const recorded_kernel& find(const spoke::abi::launch& launch = {}, std::size_t position = 0) {
    return static_cast<const recorded_kernel&>(*found.find(kernels[position], launch).code);
  }

  std::unique_ptr<backend::kernel> load(backend::device&, const compile_request& request,
                                        const compiled_kernel& compiled, const fs::path&) override {
    ++loads;
    while_loading(request);
    auto kernel = std::make_unique<recorded_kernel>();
    kernel->code = compiled.code;
    kernel->variant = request.variant;
    kernel->sub_group_size = request.sub_group_size;
    return kernel;
  }
  std::unique_ptr<backend::kernel> load_driver_binary(backend::device&, const compile_request&,
                                                      const compiled_kernel& kept) override {
    offered_binaries.push_back(kept.code);
    return takes_binaries ? std::make_unique<recorded_kernel>() : nullptr;
  }
  void* allocate(backend::device*, backend::memory_kind, std::size_t, std::size_t) override {
    return nullptr;
  }
  void release(backend::device*, backend::memory_kind, void*, std::size_t) noexcept override {}
  std::unique_ptr<backend::stream> create_stream(backend::device&) override { return nullptr; }

  spoke::abi::image image{};
  spoke::abi::kernel kernels[200]{};
  std::atomic<int> loads = 0;
  std::vector<std::string> offered_binaries;
  bool takes_binaries = true;
  std::function<void(const compile_request&)> while_loading = [](const compile_request&) {};
  cpu_device cpu;
  code_store store{fake_compiler()};
  kernel_table found{*this, *cpu.device, &store};
};

TEST_F(table, assumes_only_what_the_launch_allows) {
  using kind = spoke::abi::launch_kind;
  struct row {
    spoke::abi::launch launch;
    kernel_variant want;
  };
  for (const row& r : {
           row{{}, {launch_kind::single_task, 1, true, false, {}}},
           row{{kind::range, 1, {small_index_limit, 1, 1}}, {launch_kind::range, 1, true}},
           row{{kind::range, 1, {small_index_limit + 1, 1, 1}}, {launch_kind::range, 1, false}},
           row{{kind::range, 1, {7, 1, 1}}, {launch_kind::range, 1, true, false}},
           row{{kind::range, 2, {7, 9, 1}}, {launch_kind::range, 2, true, true}},
           row{{kind::range, 2, {8, 9, 1}}, {launch_kind::range, 2, true, false}},
           row{{kind::range, 3, {1024, 1024, 2048}}, {launch_kind::range, 3, false}},
           row{{kind::nd_range, 2, {4, 6, 1}, {2, 3, 1}},
               {launch_kind::nd_range, 2, true, false, {2, 3, 1}}},
       })
    EXPECT_TRUE(find(r.launch).variant == r.want) << r.launch.global_size[0];
}

TEST_F(table, specialises_on_the_first_eight_group_sizes_only) {
  for (const std::size_t groups : {std::size_t{1}, std::size_t{2}, std::size_t{1} << 32})
    for (std::size_t size = 1; size <= 20; ++size)
      EXPECT_EQ(find({spoke::abi::launch_kind::nd_range, 1, {groups * size, 1, 1}, {size, 1, 1}})
                    .variant.local_size[0],
                size <= 8 ? size : 0);
  EXPECT_EQ(loads, 2 * 9);
}

TEST_F(table, knows_a_kernel_by_its_content_and_not_its_address) {
  const recorded_kernel& first = find();
  EXPECT_EQ(first.sub_group_size, cpu.device->info().default_sub_group_size);
  load_image("other code");
  EXPECT_EQ(find().code, "other code");
  load_image("code");
  EXPECT_EQ(&find(), &first);
  kernels[0].required_sub_group_size = 32;
  EXPECT_EQ(find().sub_group_size, 32U);
}

TEST_F(table, loads_each_kernel_once_however_many_threads_ask) {
  load_image("slow");
  std::vector<std::vector<const recorded_kernel*>> seen(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(seen.size());
    for (auto& own : seen)
      threads.emplace_back([&] {
        for (std::size_t position = 0; position < 200; ++position)
          own.push_back(&find({}, position));
      });
  }
  EXPECT_EQ(loads, 200);
  for (const auto& own : seen) EXPECT_EQ(own, seen[0]);
}

TEST_F(table, loads_one_kernel_while_another_is_held_up) {
  kernels[1].source_name = "held_up";
  while_loading = [&](const compile_request& request) {
    if (request.source_name == "held_up") sleep_until([&] { return loads == 2; });
  };
  const std::jthread other([&] { find({}, 1); });
  sleep_until([&] { return loads == 1; });
  EXPECT_EQ(find().code, "code");
}

TEST_F(table, tries_again_after_a_failure) {
  while_loading = [&](const compile_request&) {
    if (loads == 1) fail(error_kind::memory_allocation, "not now");
  };
  EXPECT_EQ(message_of(error_kind::memory_allocation, [&] { find(); }), "not now");
  EXPECT_EQ(find().code, "code");
}

TEST_F(table, reuses_what_a_slow_driver_built_until_the_driver_refuses_it) {
  struct slow_device final : backend::device {
    explicit slow_device(const backend::device& like) : model(like) {}
    const backend::device_info& info() const override { return model.info(); }
    const compile_target& target() const override { return model.target(); }
    bool gains_from_kept_binaries() const override { return true; }
    const backend::device& model;
  } device(*cpu.device);
  const auto start_program = [&] {
    return kernel_table(*this, device, &store)
        .find(kernels[0], {})
        .properties.instructions_per_item;
  };
  const std::uint64_t compiler_run = start_program();
  EXPECT_EQ(start_program(), compiler_run);
  EXPECT_EQ(offered_binaries, std::vector<std::string>{"built code"});
  EXPECT_EQ(loads, 1);
  takes_binaries = false;
  EXPECT_EQ(start_program(), compiler_run);
  EXPECT_EQ(loads, 2);
}

TEST_F(table, refuses_an_unknown_image_format) {
  image.format_version = 99;
  EXPECT_CONTAINS(message_of(error_kind::kernel_not_supported, [&] { find(); }), "format 99");
}

}  // namespace
