#pragma once

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace saltus {

/// A result could not be written. what() names the file and the system's reason.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  OutputError(std::string_view action, const std::filesystem::path& path, std::error_code reason);
};

/// A file that bears its name only once it is whole. Until `publish` it is NAME.partial, which the
/// destructor removes.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// An error is kept for `close` to throw, so that it does not unwind the run that is writing.
  void write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= buffer_bytes) flush();
  }
  bool has_failed() const { return error_ != 0; }

  void close();
  void publish();

 private:
  static constexpr std::size_t buffer_bytes = 1 << 16;

  void flush();

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::FILE* file_;
  std::string buffer_;
  std::atomic<int> error_ = 0;
};

}  // namespace saltus
