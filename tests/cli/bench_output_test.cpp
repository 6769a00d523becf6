// What `spgpu bench` takes, and the forms in which it reports.
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/bench_output.hpp"

namespace spgpu::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST_F(BenchOutput, AFolderStandsForItsMatricesAndABadOneSparesTheRest) {
  for (const char* name :
       {"in/b.mtx", "in/deep/a.MTX", "in/.hidden/c.mtx", "in/m/m.mtx", "in/m/m_b.mtx", "in/b_b.mtx",
        "in/b_coordinates.mtx.gz", "in/lone_b.mtx", "in/notes.txt"})
    add(name);
  write("in/bad.mtx", "words");
  write("empty/notes.txt", "");
  const Outcome outcome = inFolder(bench("empty elasticity:894 in --json 2>errors"));
  EXPECT_EQ(outcome.status, 1);
  const json document = json::parse(outcome.output);
  const auto namesIn = [&](const char* list) {
    std::vector<std::string> names;
    for (const json& record : document[list]) names.push_back(record["matrix"]);
    return names;
  };
  EXPECT_THAT(namesIn("results"),
              testing::ElementsAre("in/b.mtx", "in/deep/a.MTX", "in/lone_b.mtx", "in/m/m.mtx"));
  EXPECT_THAT(namesIn("errors"), testing::ElementsAre("empty", "elasticity:894", "in/bad.mtx"));
  EXPECT_THAT(read("errors"), HasSubstr("in/bad.mtx: line 1"));
}

TEST_F(BenchOutput, RatesFollowFromTheTime) {
  const json document = json::parse(inFolder(bench("stencil5:100 --json")).output);
  const json& result = document["results"][0];
  const double nanoseconds = 1000 * result["microseconds"].get<double>();
  EXPECT_NEAR(result["gigaflops"], 2 * 49600 / nanoseconds, 0.01);
  EXPECT_NEAR(result["gigabytes_per_second"], (8 * 49600 + 160000) / nanoseconds, 0.05);
  EXPECT_EQ(result["setup_microseconds"], document["setups"][0]["creation_microseconds"]);
}

TEST_F(BenchOutput, ProgressIsOnlyForATerminal) {
  EXPECT_EQ(inFolder(bench("mesh:2 2>&1 >/dev/null")).output, "");
  if (runInShell("command -v script").status != 0)
    GTEST_SKIP() << "there is no script, to be a terminal";
  EXPECT_THAT(inFolder("script -qec '" + bench("mesh:2 >table") + "' /dev/null </dev/null").output,
              HasSubstr("[1/1] timing mesh:2"));
  EXPECT_THAT(read("table"), ContainsRegex("GFLOP/s +GB/s +of floor +set-up, ms +check"));
  EXPECT_THAT(read("table"), Not(HasSubstr("\x1b")));
}

TEST_F(BenchOutput, NamesAndCommentsStayText) {
  add("=1+2,\"<b>\xff\n.mtx", "</pre><script>alert(1)</script>");
  const Outcome outcome = inFolder(bench("=* --csv --report page.html --chart chart.svg"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output,
              testing::StartsWith("matrix,type,format,op,layout,columns,microseconds,correct,"));
  EXPECT_THAT(outcome.output, HasSubstr("\n\"'=1+2,\"\"<b>��.mtx\",double,csr,n,col,1,"));
  for (const char* name : {"page.html", "chart.svg"}) {
    EXPECT_THAT(read(name), HasSubstr("=1+2,&#34;&#60;b&#62;��.mtx"));
    EXPECT_THAT(read(name), Not(ContainsRegex("<b>|<script|src=|href=")));
  }
  EXPECT_THAT(read("page.html"), HasSubstr("&#60;script&#62;alert(1)"));
  EXPECT_THAT(read("page.html"), HasSubstr("<td>2 to 3</td>"));
}

TEST_F(BenchOutput, NoControlReachesATerminalOrAChart) {
  const std::string name = "é\u009b2J\uffff𝄞.mtx";
  add(name);
  EXPECT_THAT(inFolder(bench("é* --chart chart.svg")).output, HasSubstr("é�2J�𝄞.mtx"));
  EXPECT_THAT(read("chart.svg"), HasSubstr("é�2J�𝄞.mtx"));
  const std::string printed = inFolder(bench("é* --json")).output;
  EXPECT_EQ(json::parse(printed)["results"][0]["matrix"], name);
  EXPECT_THAT(printed, Not(HasSubstr("\u009b")));
  for (const char* arguments :
       {" info x.mtx é*", " info é* --reader é*", " info é* --options é*"}) {
    EXPECT_THAT(inFolder(commandPath() + arguments + " 2>&1").output, HasSubstr("é�2J"))
        << arguments;
  }
}

TEST_F(BenchOutput, BlocksThatNoMemoryHoldsAreRefusedWithTheirSize) {
  for (const auto& [arguments, words] :
       {std::pair{"--dense --kind tall --rows 1073741824 --widths 1073741824", "needs 9.2 EB"},
        {"--dense --kind tall --type z --rows 2147483647 --widths 2147483647", "needs 73.8 EB"},
        {"stencil5:100 --format csr --columns 2147483647", "needs 171.8 TB"}}) {
    const Outcome outcome = run(text("bench --device host ", arguments, " 2>&1"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr(words));
  }
}

TEST_F(BenchOutput, TheTableEndsWithMeansAndLosses) {
  json document = json::parse(inFolder(bench("mesh:2 mesh:3 --json")).output);
  for (const auto& [place, peer] : {std::pair{0, 80}, {1, 5}}) {
    document["results"][place].update({{"microseconds", 10},
                                       {"floor_microseconds", 5},
                                       {"cusparse_csr", {{"microseconds", peer}}},
                                       {"cusparse_best", {{"microseconds", peer / 2.0}}}});
  }
  write("run.json", document.dump());
  const std::string again = commandPath() + " bench --from run.json";
  const std::string table = inFolder(again).output;
  EXPECT_THAT(table, ContainsRegex("A x +double +csr +2 +50% +2.00× +1.00×"));
  EXPECT_THAT(table, testing::EndsWith("1 of 2.\n  0.25× on mesh:3: A x, double, csr\n"));
  write("run.json", "{}");
  EXPECT_THAT(inFolder(again + " 2>&1").output, HasSubstr("run.json is not what"));
}

TEST_F(BenchOutput, TheReadmeHasTheChartOfTheResults) {
  if (!std::filesystem::exists("bench/results")) GTEST_SKIP() << "this is not the project's folder";
  ASSERT_EQ(run(text("bench --from bench/results/suite.json --chart ", folder.path() / "chart.svg"))
                .status,
            0);
  EXPECT_TRUE(read("chart.svg") == text(std::ifstream("docs/speed.svg").rdbuf()));
}

}  // namespace
}  // namespace spgpu::test
