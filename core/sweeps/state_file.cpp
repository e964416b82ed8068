#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <saltus/core/bytes.hpp>
#include <saltus/core/sweeps/state_file.hpp>

namespace saltus::sweeps {
namespace {

constexpr std::string_view signature = "saltus sweep state\n";
constexpr int format = 1;
constexpr std::size_t digest_size = 16;

Facts with_format(Facts facts) {
  facts.insert(facts.begin(), fmt::format("format = {}", format));
  return facts;
}

std::string heading_of(const Facts& facts) {
  return std::string(signature) + experiments::text_of(with_format(facts));
}

}  // namespace

StateFile::StateFile(std::filesystem::path path, const Facts& facts,
                     const std::function<bool(const Entry&)>& replay)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "a+be"), std::fclose) {
  if (!file_) throw ModelError(trouble("write"));
  // Some clusters' file systems have no locks, which is no reason to refuse them.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw ModelError(fmt::format("'{}' is in use by a sweep that is running", path_.string()));
  }
  size_ = std::filesystem::file_size(path_);
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) throw ModelError(trouble("read"));
  const bool has_heading = read_heading(facts);
  while (has_heading && read_record(replay)) {
  }
  if (ftruncate(fileno(file_.get()), static_cast<off_t>(sound_)) != 0 ||
      std::fseek(file_.get(), 0, SEEK_END) != 0 || (!has_heading && !write(heading_of(facts)))) {
    throw ModelError(trouble("write"));
  }
}

/// Fewer at the end of the file.
std::string StateFile::read(std::size_t size) {
  std::string bytes(std::min(size, size_), '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file_.get()));
  if (std::ferror(file_.get()) != 0) throw ModelError(trouble("read"));
  return bytes;
}

/// False if the file is new, or was cut off within this very heading.
bool StateFile::read_heading(const Facts& facts) {
  const std::string wanted = heading_of(facts);
  std::string found = read(wanted.size());
  if (wanted.starts_with(found)) {
    if (found == wanted) sound_ = wanted.size();
    return found == wanted;
  }
  std::string cause = "is not the state of a sweep";
  if (found.starts_with(signature)) {
    found += read(1000);  // The rest of the line that differs.
    cause = "holds the results of another sweep: " +
            experiments::difference_from(found.substr(signature.size()), with_format(facts)) +
            ". Finish that sweep as it was started";
  }
  throw ModelError(
      fmt::format("'{}' {}; or write elsewhere, or delete the file", path_.string(), cause));
}

bool StateFile::read_record(const std::function<bool(const Entry&)>& replay) {
  constexpr std::size_t label_size = sizeof(std::size_t) + digest_size;
  const std::string label = read(label_size);
  if (label.size() < label_size) return false;
  const std::string record = read(bytes::Reader(label).next<std::size_t>());
  if (record.empty() || !label.ends_with(digest(record))) return false;
  bytes::Reader reader(record);
  for (auto left = reader.next<std::size_t>(); left > 0; --left) {
    Entry entry;
    reader.get(entry.cell, entry.first, entry.values, entry.error);
    if (replay(entry)) continue;
    throw ModelError(fmt::format("'{}' is damaged, as by two sweeps writing at once; delete it",
                                 path_.string()));
  }
  sound_ += label.size() + record.size();
  return true;
}

void StateFile::append(const std::vector<Entry>& entries) {
  if (entries.empty()) return;
  bytes::Writer writer;
  writer.put(entries.size());
  for (const Entry& entry : entries) writer.put(entry.cell, entry.first, entry.values, entry.error);
  const std::string record = writer.take();
  if (write(bytes::Writer().put(record.size()).take() + digest(record) + record)) return;
  throw std::runtime_error(trouble("write") + ". With room made, the same sweep goes on from here");
}

bool StateFile::write(std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
         std::fflush(file_.get()) == 0;
}

std::string StateFile::trouble(std::string_view action) const {
  const std::string reason = std::generic_category().message(errno);
  return fmt::format("cannot {} '{}': {}", action, path_.string(), reason);
}

}  // namespace saltus::sweeps
