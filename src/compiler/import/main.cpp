// spoke-import: the program behind `import_module`.
#include "compiler/import/run_importer.hpp"

int main(int count, char** arguments) {
  spoke::importer::run_importer(std::span(arguments, count).subspan(1), SPOKE_SPIRV_TRANSLATOR);
}
