// Every rank runs every test. The exit status is 77 if all were skipped.
#include <gtest/gtest.h>
#include <mpi.h>

int main(int count, char** words) {
  MPI_Init(&count, &words);
  testing::InitGoogleTest(&count, words);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? 77
                                                                                       : status;
}
