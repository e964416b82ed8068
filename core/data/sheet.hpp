#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace saltus::data {

struct Row {
  std::size_t line = 0;            ///< In the file, from 1.
  std::vector<std::string> cells;  ///< Trimmed, up to the last that is not empty.
  std::size_t fields = 0;          ///< How many the line has, counting empty ones.

  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
  bool is_comment() const { return cells[0].starts_with("# ") || cells[0] == "#"; }
};

/// A CSV file as rows of text, without its empty rows.
class Sheet {
 public:
  explicit Sheet(const std::filesystem::path& file);

  std::span<const Row> rows() const { return rows_; }
  char separator() const { return separator_; }

  /// The rows from `first` on that are not comments. Refuses a file that has none.
  std::vector<const Row*> data_from(std::size_t first) const;

  /// Refuses a row that spills past `model`, since its cells would be read from the wrong columns.
  void check_width(const Row& row, const Row& model) const;

  [[noreturn]] void refuse(const std::string& problem) const;
  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const;
  /// The problem follows the cell's quoted text.
  [[noreturn]] void refuse(const Row& row, std::size_t column, const std::string& problem) const;

 private:
  struct Record {
    std::size_t line;
    std::string text;
  };

  std::string read(const std::filesystem::path& file) const;
  std::vector<Record> split_records(std::string_view text) const;
  static char find_separator(std::span<const Record> records);

  std::string name_;
  char separator_ = ',';
  std::vector<Row> rows_;
};

}  // namespace saltus::data
