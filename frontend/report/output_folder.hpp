#pragma once

#include <list>
#include <saltus/frontend/report/output_file.hpp>

namespace saltus {

/// Files that replace an earlier run's together, or not at all. Throws OutputError.
class OutputFolder {
 public:
  /// Creates the folder if need be.
  explicit OutputFolder(std::filesystem::path path);

  /// `name` may lie in a folder of its own, as in "notes/shipped.csv".
  OutputFile& open(const std::filesystem::path& name);

  /// Has `publish` first remove an earlier run's file of this name.
  void supersede(const std::filesystem::path& name) { superseded_.push_back(path_ / name); }

  /// Has `publish` name this file after all the others.
  void put_last(const OutputFile& file);

  bool has_failed() const;

  /// If every file is whole, gives them their names, in the order of opening.
  void publish();

 private:
  std::filesystem::path path_;
  std::list<OutputFile> files_;
  std::list<std::filesystem::path> superseded_;
};

}  // namespace saltus
