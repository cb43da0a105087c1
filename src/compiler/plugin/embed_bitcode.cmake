# Writes OUTPUT, the source that defines device_library.hpp from the bitcode in INPUT. Compiler
# caches do not see through .incbin or #embed, so the bytes are spelt out.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"compiler/plugin/device_library.hpp\"
std::string_view spoke::plugin::device_library_bitcode() {
  alignas(16) static const char bytes[] = \"${bytes}\";
  return {bytes, sizeof(bytes) - 1};
}
")
