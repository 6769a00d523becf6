// Every rank runs every test. The exit status is 77 if all were skipped.
#include <gtest/gtest.h>
#include <mpi.h>

namespace {

/// A rank that leaves a test early would leave the others waiting.
class AbortOnFatalFailure : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.fatally_failed()) MPI_Abort(MPI_COMM_WORLD, 1);
  }
};

}  // namespace

int main(int count, char** words) {
  int level = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &level);
  testing::InitGoogleTest(&count, words);
  testing::UnitTest::GetInstance()->listeners().Append(new AbortOnFatalFailure);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? 77
                                                                                       : status;
}
