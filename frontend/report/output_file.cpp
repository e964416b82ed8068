#include <fmt/core.h>

#include <cerrno>
#include <saltus/frontend/report/output_file.hpp>
#include <utility>

namespace saltus {

OutputError::OutputError(std::string_view action, const std::filesystem::path& path,
                         std::error_code reason)
    : std::runtime_error(
          fmt::format("cannot {} '{}': {}", action, path.string(), reason.message())) {}

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)),
      partial_(path_.string() + ".partial"),
      file_(std::fopen(partial_.c_str(), "wb")) {
  if (file_ == nullptr) throw OutputError("write", path_, {errno, std::generic_category()});
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!partial_.empty()) std::filesystem::remove(partial_, ignored);
}

void OutputFile::flush() {
  if (!has_failed() && std::fwrite(buffer_.data(), 1, buffer_.size(), file_) < buffer_.size()) {
    error_ = errno;
  }
  buffer_.clear();
}

void OutputFile::close() {
  if (file_ != nullptr) {
    flush();
    if (std::fclose(std::exchange(file_, nullptr)) != 0 && !has_failed()) error_ = errno;
  }
  if (has_failed()) throw OutputError("write", path_, {error_, std::generic_category()});
}

void OutputFile::publish() {
  close();
  std::error_code reason;
  std::filesystem::rename(partial_, path_, reason);
  if (reason) throw OutputError("write", path_, reason);
  partial_.clear();
}

}  // namespace saltus
