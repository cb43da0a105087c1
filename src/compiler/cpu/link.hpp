// Turns a kernel's object code into a library that the CPU backend can open.
#pragma once

#include <string>

namespace spoke::cpu {

std::string link_shared_object(const std::string& object);

// Whether this machine's libmvec has the function.
bool has_vector_math_function(const std::string& symbol);

}  // namespace spoke::cpu
