#include <support/diary.hpp>

namespace saltus::test {
namespace {

using testing::ElementsAre;

TEST(Store, PutWaitsForRoomAndTakeForAnItem) {
  for (const auto& [capacity, made] : {std::pair{0.0, "10"}, {2, "8"}, {infinity, "6"}}) {
    Diary diary;
    Model model;
    const Store<std::unique_ptr<int>> parts(model, "parts", capacity);
    start(model, [&](auto& run) -> Process {
      for (int k = 1; k <= 6; ++k) {
        co_await after(1);
        co_await run[parts].put(std::make_unique<int>(k));
      }
      diary.write(run, "made");
    });
    std::vector<int> taken;
    start(model, [&](auto& run) -> Process {
      for (;;) {
        for (int k = 0; k < 3; ++k) taken.push_back(*co_await run[parts].take());
        co_await after(5);
      }
    });
    Simulation simulation(model);
    simulation.run();
    EXPECT_THAT(diary, ElementsAre(std::string("made@") + made));
    EXPECT_THAT(taken, ElementsAre(1, 2, 3, 4, 5, 6));
    const StoreReport report = store_reports(simulation).at(0);
    EXPECT_EQ(report.size.highest, std::min(capacity, 3.0));
    EXPECT_EQ(report.put, 6);
    EXPECT_THAT(blocked_in(simulation), ElementsAre("'process' waits for an item from 'parts'"));
  }
}

TEST(Store, TheLoserOfARaceSwallowsNothing) {
  Diary diary;
  Model model;
  const Store<int> near(model, "near"), far(model, "far");
  start(model, [&](auto& run) -> Process {
    for (int round = 0; round < 2; ++round) {
      const auto first = co_await first_of(run[near].take(), run[far].take(), after(2));
      diary.write(run, std::to_string(first.index()));
    }
  });
  at(model, 3, [&](auto& run) {
    run[far].try_put(1);
    run[near].try_put(2);
  });
  Simulation simulation(model);
  simulation.run();
  EXPECT_THAT(diary, ElementsAre("2@2", "1@3"));
  EXPECT_EQ(simulation[near].try_take(), 2);
  EXPECT_EQ(simulation[far].try_take(), std::nullopt);
}

struct Parcel {
  std::shared_ptr<int> token;
  std::string address;
};

TEST(Store, AnItemIsDestroyedOnce) {
  const auto token = std::make_shared<int>();
  Model model;
  const Store<Parcel> parcels(model, "parcels");
  start(model, [&](auto& run) -> Process {
    for (int k = 0; k < 20; ++k) {
      Parcel parcel{token, "far too long to be a short string"};
      co_await run[parcels].put(parcel);
      co_await run[parcels].put_from(parcel);
    }
    for (int k = 0; k < 5; ++k) co_await run[parcels].take();
  });
  {
    Simulation simulation(model);
    simulation.run();
    EXPECT_EQ(token.use_count(), 36);
  }
  EXPECT_EQ(token.use_count(), 1);
}

}  // namespace
}  // namespace saltus::test
