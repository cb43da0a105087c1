// Has clang accept DPC++'s attributes that are hints, wherever they stand. None changes the
// result of a correct program.
#include <clang/Basic/ParsedAttrInfo.h>

namespace spoke::plugin {
namespace {

struct hint_attribute : clang::ParsedAttrInfo {
  hint_attribute() : ParsedAttrInfo(clang::AttributeCommonInfo::IgnoredAttribute) {
    constexpr auto syntax = clang::AttributeCommonInfo::AS_CXX11;
    static constexpr Spelling spellings[] = {{syntax, "intel::disable_loop_pipelining"},
                                             {syntax, "intel::fpga_memory"},
                                             {syntax, "intel::fpga_register"},
                                             {syntax, "intel::initiation_interval"},
                                             {syntax, "intel::ivdep"},
                                             {syntax, "intel::loop_coalesce"},
                                             {syntax, "intel::max_concurrency"},
                                             {syntax, "intel::max_global_work_dim"},
                                             {syntax, "intel::max_work_group_size"},
                                             {syntax, "intel::max_work_groups_per_mp"},
                                             {syntax, "intel::min_work_groups_per_cu"},
                                             {syntax, "intel::named_sub_group_size"},
                                             {syntax, "intel::no_global_work_offset"},
                                             {syntax, "intel::num_simd_work_items"},
                                             {syntax, "intel::speculated_iterations"}};
    Spellings = spellings;
    OptArgs = 15;  // any number
    HasCustomParsing = true;
  }
};

const clang::ParsedAttrInfoRegistry::Add<hint_attribute> entry("spoke-hints", "");

}  // namespace
}  // namespace spoke::plugin
