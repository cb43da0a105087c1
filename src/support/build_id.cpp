#include "support/build_id.hpp"

#include <elf.h>

#include <cstring>
#include <string_view>

#include "support/files.hpp"

namespace spoke {
namespace {

// Linkers put the program headers and the notes first.
constexpr std::size_t header_bytes = 16384;

// All zero if it lies outside `bytes`.
template <typename Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record{};
  if (offset <= bytes.size() && sizeof record <= bytes.size() - offset)
    std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

}  // namespace

std::optional<std::string> read_build_id(const std::filesystem::path& file) {
  const std::string start = read_file(file, header_bytes).value_or("");
  const std::string_view elf = start;
  if (!elf.starts_with(ELFMAG)) return std::nullopt;
  const auto header = record_at<Elf64_Ehdr>(elf, 0);
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = record_at<Elf64_Phdr>(elf, header.e_phoff + index * header.e_phentsize);
    if (segment.p_type != PT_NOTE || segment.p_offset > elf.size()) continue;
    const std::string_view notes = elf.substr(segment.p_offset, segment.p_filesz);
    for (std::uint64_t offset = 0; offset < notes.size();) {
      const auto note = record_at<Elf64_Nhdr>(notes, offset);
      const std::uint64_t name = offset + sizeof note;
      const std::uint64_t value = name + padded(note.n_namesz);
      offset = value + padded(note.n_descsz);
      if (note.n_type == NT_GNU_BUILD_ID && offset <= notes.size() &&
          notes.substr(name).starts_with(ELF_NOTE_GNU))
        return std::string(notes.substr(value, note.n_descsz));
    }
  }
  return std::nullopt;
}

}  // namespace spoke
