#include <algorithm>
#include <saltus/frontend/report/output_folder.hpp>

namespace saltus {
namespace {

void make_folder(const std::filesystem::path& path) {
  std::error_code reason;
  std::filesystem::create_directories(path, reason);
  if (reason) throw OutputError("create the folder", path, reason);
}

}  // namespace

OutputFolder::OutputFolder(std::filesystem::path path) : path_(std::move(path)) {
  make_folder(path_);
}

OutputFile& OutputFolder::open(const std::filesystem::path& name) {
  if (name.has_parent_path()) make_folder(path_ / name.parent_path());
  std::error_code ignored;
  if (std::filesystem::is_directory(path_ / name, ignored)) {
    throw OutputError("write", path_ / name, std::make_error_code(std::errc::is_a_directory));
  }
  return files_.emplace_back(path_ / name);
}

void OutputFolder::put_last(const OutputFile& file) {
  const auto is_it = [&](const OutputFile& other) { return &other == &file; };
  files_.splice(files_.end(), files_, std::find_if(files_.begin(), files_.end(), is_it));
}

bool OutputFolder::has_failed() const {
  return std::any_of(files_.begin(), files_.end(),
                     [](const OutputFile& file) { return file.has_failed(); });
}

void OutputFolder::publish() {
  for (OutputFile& file : files_) file.close();
  for (const std::filesystem::path& path : superseded_) {
    std::error_code reason;
    std::filesystem::remove(path, reason);
    if (reason) throw OutputError("replace", path, reason);
  }
  for (OutputFile& file : files_) file.publish();
}

}  // namespace saltus
