#pragma once

#include <span>
#include <string_view>

namespace spoke::importer {

// Does what `import_module` asks by `arguments` and standard input, and ends the process.
void run_importer(std::span<char*> arguments, std::string_view default_translator);

}  // namespace spoke::importer
