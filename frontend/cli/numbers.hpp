#pragma once

#include <cstdint>
#include <string>

// Each reads the text given for an option, or throws a ModelError that names them both.

namespace saltus::cli {

[[noreturn]] void refuse(const std::string& option, const std::string& text, const char* wanted);

double to_number(const std::string& option, const std::string& text);
double to_positive(const std::string& option, const std::string& text);

/// Takes 0.01 or 1%.
double to_share(const std::string& option, const std::string& text);

/// Takes 1e6, and does not take 010 for eight.
std::uint64_t to_whole(const std::string& option, const std::string& text);
std::uint64_t to_count(const std::string& option, const std::string& text);

}  // namespace saltus::cli
