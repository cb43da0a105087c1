#include "runtime/stream_text.hpp"

#include <bit>
#include <map>
#include <sstream>
#include <vector>

#include <sycl/detail/pixel_formats.hpp>

namespace spoke::runtime {
namespace {

namespace field = abi::stream_format;
using abi::stream_record;
using abi::stream_value;
using std::ios;

stream_value kind_of(const stream_record& record) {
  return static_cast<stream_value>(field::value.of(record.format));
}

void apply_format(std::ostream& out, const stream_record& record) {
  constexpr ios::fmtflags bases[] = {ios::dec, ios::hex, ios::oct, ios::dec};
  constexpr ios::fmtflags notations[] = {{}, ios::fixed, ios::scientific, ios::floatfield};
  const std::uint32_t format = record.format;
  out.flags(ios::boolalpha | bases[field::base.of(format)] | notations[field::notation.of(format)]);
  if (field::show_base.of(format) != 0) out.setf(ios::showbase);
  if (field::show_plus.of(format) != 0) out.setf(ios::showpos);
  const std::uint32_t precision = field::precision.of(format);
  out.precision(precision == 0 ? 6 : precision - 1);
  // A width lasts for the numbers of a statement, but does not pad the text between them.
  const bool is_text = kind_of(record) <= stream_value::character;
  out.width(!is_text || field::follows_setw.of(format) != 0 ? field::width.of(format) : 0);
}

void write_value(std::ostream& out, stream_value kind, std::uint64_t value) {
  const auto low = static_cast<std::uint32_t>(value);
  const bool is_decimal = (out.flags() & ios::dec) != 0;
  switch (kind) {
    case stream_value::character:
      out << static_cast<char>(value);
      break;
    case stream_value::boolean:
      out << (value != 0);
      break;
    case stream_value::pointer:
      out << (std::ostringstream() << "0x" << std::hex << value).str();
      break;
    case stream_value::int8:
      out << (is_decimal ? static_cast<std::int32_t>(low) : static_cast<std::uint8_t>(low));
      break;
    case stream_value::int16:
      out << static_cast<std::int16_t>(value);
      break;
    case stream_value::int32:
      out << static_cast<std::int32_t>(value);
      break;
    case stream_value::int64:
      out << static_cast<std::int64_t>(value);
      break;
    case stream_value::float16:
      out << sycl::detail::float_from_half_bits(low);
      break;
    case stream_value::float32:
      out << std::bit_cast<float>(low);
      break;
    case stream_value::float64:
      out << std::bit_cast<double>(value);
      break;
    default:  // the streams of C++ give an unsigned number no plus sign
      if (value <= INT64_MAX)
        out << static_cast<std::int64_t>(value);
      else if (is_decimal && (out.flags() & ios::showpos) != 0)
        out << '+' + std::to_string(value);
      else
        out << value;
  }
}

void write_statement(std::ostream& out, std::span<const stream_record> records) {
  for (auto next = records.begin(); next != records.end();) {
    apply_format(out, *next);
    if (kind_of(*next) != stream_value::text) {
      write_value(out, kind_of(*next), next->value);
      ++next;
      continue;
    }
    std::string text;
    do {
      for (std::uint64_t packed = next->value; packed != 0; packed >>= 8)
        text += static_cast<char>(packed);
      ++next;
    } while (next != records.end() && kind_of(*next) == stream_value::more_text);
    out << text;
  }
}

}  // namespace

std::string text_of(std::span<const stream_record> records, std::size_t limit) {
  std::map<std::uint32_t, std::vector<stream_record>> statements;
  for (const stream_record& record : records)
    if (record.statement != 0) statements[record.statement].push_back(record);

  std::ostringstream out;
  out.imbue(std::locale::classic());
  std::string text;
  std::string first_statement;
  for (const auto& [number, statement] : statements) {
    out.str({});
    write_statement(out, statement);
    if (first_statement.empty()) first_statement = out.view();
    if (text.size() + out.view().size() > limit) break;
    if (field::cut.of(statement.front().format) == 0) text += out.view();
  }
  return text.empty() ? first_statement.substr(0, limit) : text;
}

}  // namespace spoke::runtime
