#include "runtime/sources/run_compiler.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/sources/included_files.hpp"
#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace spoke::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds compile_time_limit{600};

std::string without(std::string text, std::string_view unwanted) {
  std::string kept;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find(unwanted, start)) != std::string::npos;
       start = at + unwanted.size())
    kept.append(text, start, at - start);
  return kept.append(text, start);
}

// Clang's driver reports these before it reads any source.
bool blames_an_option(std::string_view log) {
  const std::string_view line = log.substr(0, log.find('\n'));
  return line.find("<source>") == std::string_view::npos &&
         std::ranges::any_of(
             std::initializer_list<std::string_view>{
                 "error: unknown argument", "error: invalid value", "error: unsupported",
                 "error: invalid argument", "error: invalid integral value"},
             [&](std::string_view sign) { return line.find(sign) != std::string_view::npos; });
}

// It may have been deleted, and then no relative path leads to a file.
fs::path working_directory() {
  std::error_code gone;
  const fs::path folder = fs::current_path(gone);
  return gone ? "/" : folder;
}

// The files in memory are written to a copy of the file system's tree, so that a relative name
// leads to the same place as it would on disk, and no name leads outside.
class mirror {
 public:
  explicit mirror(const workspace& place) : root_(place.folder() / "files") {}

  fs::path of(const fs::path& name) const {
    return root_ / (start_ / name).lexically_normal().relative_path();
  }

 private:
  fs::path root_;
  fs::path start_ = working_directory();
};

bool leaves_working_directory(const std::string& name) {
  return name.starts_with('/') || name.find("..") != std::string::npos;
}

void add_inputs(cache_key& key, const source_text& source, const build_options& options,
                const compiler_job& job) {
  key.add(source.code);
  key.add(job.epilogue);
  for (const auto* words : {&job.arguments, &options.for_compiler, &options.include_folders}) {
    key.add(std::to_string(words->size()));
    for (const std::string& word : *words) key.add(word);
  }
  for (const named_text& file : source.includes) {
    key.add(file.name);
    key.add(file.contents);
  }
  // Only then does it decide which of the files in memory a name leads to.
  if (!source.includes.empty() &&
      (std::ranges::any_of(source.includes, leaves_working_directory, &named_text::name) ||
       std::ranges::any_of(options.include_folders, leaves_working_directory)))
    key.add(working_directory().string());
}

// Files in memory come first. As for a source file in it, quotes also search the working directory.
void add_search_path(std::vector<std::string>& command, const source_text& source,
                     const build_options& options, const mirror& files) {
  if (!source.includes.empty())
    for (const std::string option : {"-iquote", "-I"}) {
      command.push_back(option + files.of(".").string());
      for (const std::string& folder : options.include_folders)
        command.push_back(option + files.of(folder).string());
    }
  command.emplace_back("-iquote.");
  for (const std::string& folder : options.include_folders) command.push_back("-I" + folder);
  for (const named_text& file : source.includes)
    if (file.name.starts_with('/'))
      command.insert(command.end(), {"-Xclang", "-remap-file", "-Xclang",
                                     file.name + ";" + files.of(file.name).string()});
}

std::vector<std::string> files_behind(const source_text& source, const build_options& options,
                                      std::string_view rule, const workspace& place) {
  std::vector<std::string> read = prerequisites_in(rule);
  std::erase_if(read,
                [&](const std::string& file) { return file.starts_with(place.folder().string()); });
  std::vector<std::string> probed = names_probed_in(source.code);
  for (const named_text& file : source.includes)
    for (std::string& name : names_probed_in(file.contents)) probed.push_back(std::move(name));
  std::vector<std::string> folders = options.include_folders;
  folders.emplace_back(".");
  return places_to_watch(read, std::move(probed), folders);
}

fresh_product compile_afresh(const source_text& source, const build_options& options,
                             const compiler_job& job) {
  std::vector<std::string> command{job.find_compiler()};
  const workspace place;
  const mirror files(place);
  const fs::path main_file =
      files.of(source.language == abi::source_language::sycl ? "<source>.cpp" : "<source>.cl");
  workspace::write(main_file, source.code + job.epilogue);
  for (const named_text& file : source.includes)
    workspace::write(files.of(file.name), file.contents);

  const fs::path rule = place.folder() / "rule";
  command.insert(command.end(), job.arguments.begin(), job.arguments.end());
  command.insert(command.end(), options.for_compiler.begin(), options.for_compiler.end());
  add_search_path(command, source, options, files);
  command.insert(command.end(), {"-MMD", "-MT", "rule", "-MF", rule, "-c", main_file});
  return {run_in(place, std::move(command), main_file.parent_path(),
                 fmt::format("cannot compile the {}", name_of(source.language))),
          files_behind(source, options, read_file(rule).value_or(""), place)};
}

}  // namespace

build_product run_in(const workspace& place, std::vector<std::string> command,
                     const fs::path& hidden, const std::string& task) {
  const fs::path output = place.folder() / "output";
  command.insert(command.end(), {"-o", output});
  const child_outcome outcome = run_program(command, {}, compile_time_limit);
  std::string log = without(outcome.messages, (hidden / "").string());
  std::string code = read_file(output).value_or("");
  if (outcome.status == 0 && !code.empty()) return {std::move(code), std::move(log)};
  if (!outcome.accident.empty())
    fail(error_kind::build, "{}: {} {}.\n{}", task, command[0], outcome.accident, trim(log));
  fail(blames_an_option(log) ? error_kind::invalid : error_kind::build, "{}:\n{}", task, trim(log));
}

build_product compile_source(const source_text& source, const build_options& options,
                             const compiler_job& job, cache_key key) {
  add_inputs(key, source, options, job);
  return find_or_make(key, [&] {
    try {
      return compile_afresh(source, options, job);
    } catch (const error& failure) {
      if (job.complaint.empty() ||
          std::string_view(failure.what()).find(job.complaint) == std::string_view::npos)
        throw;
    }
    compiler_job second = job;
    second.arguments.push_back(job.remedy);
    return compile_afresh(source, options, second);
  });
}

}  // namespace spoke::runtime
