// Any text is either compiled or refused with a ModelError.

#include <cstdint>
#include <saltus/frontend/language/load.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string text(bytes, bytes + size);
  if (text.find("\"/") != std::string::npos) return -1;  // It could name a real file as its data.
  try {
    saltus::load_model_text(text, {}, "no such folder/model.sal").model.program(false);
    return 0;
  } catch (const saltus::ModelError&) {
    return 0;
  }
}
