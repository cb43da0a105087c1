# Writes OUTPUT, the source that defines FUNCTION to return the bitcode in INPUT. Compiler
# caches do not see through .incbin or #embed, so the bytes are spelt out.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
std::string_view ${FUNCTION}() {
  alignas(16) static const char bytes[] = \"${bytes}\";
  return {bytes, sizeof(bytes) - 1};
}
")
