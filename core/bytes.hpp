#pragma once

#include <cstring>
#include <optional>
#include <saltus/core/errors.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace saltus::bytes {

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value>;

/// Lays values end to end as they lie in memory, for a `Reader` on the same kind of machine.
class Writer {
 public:
  template <class... Values>
  Writer& put(const Values&... values) {
    (append(values), ...);
    return *this;
  }

  std::string take() { return std::move(bytes_); }

 private:
  void append(const Plain auto& value) { append(&value, sizeof value); }
  void append(const std::string& text) { put(text.size()).append(text.data(), text.size()); }
  void append(const std::vector<double>& numbers) {
    put(numbers.size()).append(numbers.data(), numbers.size() * sizeof(double));
  }
  void append(const std::optional<RunError>& error) {
    put(error.has_value());
    if (error) put(error->kind(), error->time(), std::string(error->what()));
  }
  void append(const void* start, std::size_t size) {
    if (size > 0) bytes_.append(static_cast<const char*>(start), size);
  }

  std::string bytes_;
};

/// Throws std::out_of_range where the bytes run out.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void get(Values&... values) {
    (read(values), ...);
  }

  template <class Value>
  Value next() {
    Value value{};
    read(value);
    return value;
  }

 private:
  void read(Plain auto& value) {
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  }
  void read(std::string& text) { text = take(next<std::size_t>()); }
  void read(std::vector<double>& numbers) {
    const std::string_view taken = take(next<std::size_t>() * sizeof(double));
    numbers.resize(taken.size() / sizeof(double));
    if (!taken.empty()) std::memcpy(numbers.data(), taken.data(), taken.size());
  }
  void read(std::optional<RunError>& error) {
    if (!next<bool>()) return;
    const auto kind = next<Failure>();
    const auto time = next<double>();
    error.emplace(kind, time, next<std::string>());
  }
  std::string_view take(std::size_t size) {
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string_view rest_;
};

}  // namespace saltus::bytes
