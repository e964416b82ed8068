#pragma once

#include <cstdio>
#include <memory>
#include <saltus/core/sweeps/ledger.hpp>

namespace saltus::sweeps {

/// A ledger's entries on disk. It starts with lines of text: its format, and the sweep's facts. The
/// entries follow in records, each with its size and checksum, so that a torn one is recognised.
class StateFile {
 public:
  /// Opens or creates it for this process alone, and gives `replay` the entries that it holds. What
  /// follows a torn record is dropped. Throws ModelError, and changes nothing, if the file is not
  /// that of a sweep with these facts.
  StateFile(std::filesystem::path path, const Facts& facts,
            const std::function<bool(const Entry&)>& replay);

  /// Throws std::runtime_error if they cannot be written.
  void append(const std::vector<Entry>& entries);

 private:
  std::string read(std::size_t size);
  bool read_heading(const Facts& facts);
  bool read_record(const std::function<bool(const Entry&)>& replay);
  bool write(std::string_view bytes);
  std::string trouble(std::string_view action) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t size_ = 0;
  std::uint64_t sound_ = 0;  ///< Bytes from the start that have been read and found good.
};

}  // namespace saltus::sweeps
