#pragma once

#include <saltus/core/bytes.hpp>
#include <saltus/core/experiments/batch.hpp>

namespace saltus::experiments {

/// What a message starts with. A follower greets once, with its number of threads and its facts,
/// and then answers each order until it is dismissed.
enum class Topic : std::uint8_t {
  order,      ///< The asker's number and a `Share`.
  halt,       ///< Cut short all that is under way.
  dismissal,  ///< Comes when no answer is owed.
  batch,      ///< The asker's number and a `Batch`.
  refusal,    ///< The asker's number and a ModelError's message.
  mishap      ///< The asker's number and any other exception's message.
};

inline void put_batch(bytes::Writer& writer, const Batch& batch) {
  writer.put(batch.values, batch.replications.size());
  for (const Batch::Replication& one : batch.replications) {
    writer.put(one.index, one.status, one.time, one.work, one.rows, one.series, one.error);
  }
}

inline Batch next_batch(bytes::Reader& reader) {
  Batch batch;
  reader.get(batch.values);
  batch.replications.resize(reader.next<std::size_t>());
  for (Batch::Replication& one : batch.replications) {
    reader.get(one.index, one.status, one.time, one.work, one.rows, one.series, one.error);
  }
  return batch;
}

}  // namespace saltus::experiments
