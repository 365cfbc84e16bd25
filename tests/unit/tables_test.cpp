// CSV and SQL as tools write them and spreadsheets save them, and layouts that share a stream.
#include "unit/common.hpp"

namespace tokgate::test::tables_test {
namespace {

const std::string header = "model_type,n_prompt,n_gen,tensor_split,avg_ts,stddev_ts\n";
const std::string row = "\"a, \"\"b\"\"\",\"0\",\"8\",\"0.00\",\"1234.500000\",\"2.250000\"\n";

TEST(Csv, ReadsTheSameFromEverySpreadsheet) {
  const std::string semicolons = replaced(header, ",", ";");
  const std::string name = R"("a, ""b""")";
  const std::vector<std::string> forms{
      header + row,
      header + row.substr(0, row.size() - 1),
      header + name + ",0,8,0,1234.5,2.25\n",
      header + name + ",0,8,0,\"1,234.50\",2.25",
      header + name + ",0,8,0,\"1234,5\",\"2,25\"\n",
      "sep=;\n" + semicolons + "a, \"b\";0;8;0,00;1234,5;2,25\n;;;;;\n",
      semicolons + name + ";0;8;0;1.234,500;2,250\n",
      semicolons + name + ";0;8;0;1 234,5;2,25;;\n",
      semicolons + name + ";0;8;0;1'234.5;2.25\n",
      replaced(header, ",", "\t") + name + "\t0\t8\t0\t1234.5\t2.25\n",
      "Unnamed: 0," + header + "7," + row,
      "#TYPE System.Object\n" + header + "load_backend: loaded CPU, BLAS\n" + row};
  for (const std::string& form : forms) {
    const Reading reading = read(form);
    EXPECT_EQ(reading.results.at(0).id.dimensions,
              (Fields{{"model", "a, \"b\""}, {"test", "tg8"}, {"ts", "0.00"}}))
        << form;
    EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(1234.5)) << form;
    EXPECT_EQ(reading.results.at(0).metrics.at("decode_tps").stddev, 2.25) << form;
    EXPECT_THAT(warnings(reading), IsEmpty()) << form;
  }
}

TEST(Csv, OtherNumbersSettleAnAmbiguousOneOrTheMessageNamesTheCause) {
  const auto rates = [](const std::string& cells) {
    return read(replaced(header, ",", ";") + "m;0;8;0;" + cells + "\n");
  };
  EXPECT_THAT(means(rates("1,234;2.25"), "decode_tps"), ElementsAre(1234));
  EXPECT_THAT(means(rates("1,234;2,25"), "decode_tps"), ElementsAre(1.234));
  EXPECT_THAT(means(rates("1.234;2,25"), "decode_tps"), ElementsAre(1234));
  EXPECT_THAT(warnings(rates("1,234;2")), ElementsAre(says("2", "decimals or thousands")));
  EXPECT_THAT(warnings(rates("12.345.678;2")), ElementsAre(says("2", "a spreadsheet")));
  EXPECT_THAT(rates("1,234;2").results.at(0).invalid, HasSubstr("no usable rate"));
}

TEST(Csv, AListInOneColumnIsNoDecimalComma) {
  for (const char* list : {"\"16,32\"", "\"24,24\"", "\"128,8\""})
    EXPECT_THAT(means(read(header + "m,0,8," + list + ",45.123,1.125\n"), "decode_tps"),
                ElementsAre(45.123))
        << list;
  EXPECT_THAT(means(read(header + "m,0,8,\"0,00\",1.234,\"2,25\"\n"), "decode_tps"),
              ElementsAre(1234));
}

TEST(Csv, ARemarkBetweenRowsDoesNotEndTheTable) {
  for (const char* remark :
       {"\nWarm now, fans at full speed\n", "\nAgain, later, on mains power\n\n"})
    EXPECT_THAT(means(read(header + row + remark + replaced(row, "1234.5", "99.5")), "decode_tps"),
                ElementsAre(1234.5, 99.5))
        << remark;
}

TEST(Csv, ARowOfAnotherWidthIsNeverGuessedAt) {
  const Reading reading =
      read(header + row + "m,0,8,0,00,1234,5,2,25\n\"m\",\"0\",\"9\",\"0.00\",\"12");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(1234.5));
  EXPECT_THAT(warnings(reading), ElementsAre(says("3", "9 cells"), says("4", "cut off")));
  const Reading broken = read(header + "m,0,\"a line\n" + row);
  EXPECT_THAT(dimension(broken, "label"), ElementsAre(""));
  EXPECT_THAT(warnings(broken), ElementsAre(says("2", "cut off")));
  EXPECT_THAT(warnings(read(header + row + "m,0,8\n" + row)), ElementsAre(says("3", "3 cells")));
}

TEST(Csv, LeavesTheLinesOfOtherToolsAloneWhateverTheirCommas) {
  const std::string totals =
      "Metric,avg,p99\nRequest Latency (ms),9.00,9.00\nMetric,Value\nRequest Count,9.00\n";
  const std::string timing =
      "eval time = 500.00 ms / 10 tokens ( 50.00 ms per token, 20.00 tokens per second)\n";
  EXPECT_THAT(means(read(totals + timing), "decode_tps"), ElementsAre(20));
  EXPECT_THAT(read(header + row + "[1]nan,[2]nan,[3]nan,[4]nan,\n").results.at(1).invalid,
              HasSubstr("nan"));
  EXPECT_THAT(error_of([] { read("| Metric | avg | p99 |\n|-|-|-|\n| Apples | 1 | 2 |\n"); }),
              HasSubstr("no plugin"));
}

const std::string create =
    "CREATE TABLE IF NOT EXISTS t (\n  model_type TEXT,\n  n_prompt INTEGER,\n  n_gen INTEGER,\n  "
    "avg_ts REAL\n);\n\n";

TEST(Sql, ReadsQuotesEscapedOrNotAndADump) {
  const std::string insert = "INSERT INTO t (model_type, n_prompt, n_gen, avg_ts) VALUES ";
  const Reading reading =
      read("## Title\n" + create + insert + "('Bob's, 7B', '0', '1', '9.5');\n" + insert +
           "('Bob''s, 7B', '0', '2', '9.5');\nINSERT INTO t VALUES('Bob''s, 7B',0,3,9.5);\n" +
           insert + "('m', '0', '4', '9");
  EXPECT_THAT(dimension(reading, "model"), ElementsAre("Bob's, 7B", "Bob's, 7B", "Bob's, 7B"));
  EXPECT_THAT(dimension(reading, "label"), Each("Title"));
  EXPECT_THAT(warnings(reading), ElementsAre(says("12", "cut off")));
}

TEST(Tables, AHeaderWithNoRowIsAFailedRunInEveryLayout) {
  const std::string sound = header + row;
  for (const std::string& empty : {header, create}) {
    EXPECT_THAT(read(empty).results.at(0).invalid, HasSubstr("no whole row"));
    EXPECT_THAT(read(empty + sound).results.at(0).invalid, HasSubstr("no whole row"));
  }
}

TEST(Json, DecimalCommasOfALocaleAreRead) {
  const Reading reading = read(
      R"({"model_type": "1,2", "n_prompt": 0,"n_gen": 8, "avg_ts": 12,500000, "samples_ts": [12,13]})");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(12.5));
  EXPECT_THAT(reading.results.at(0).metrics.at("decode_tps").samples, ElementsAre(12, 13));
}

const std::string table = "| model | test | t/s |\n|-|-|-|\n";
const std::string record =
    "{\n\"model_type\": \"m\", \"n_prompt\": 0, \"n_gen\": 8, \"n_threads\": 2, \"avg_ts\": "
    "12.346,\n\"samples_ts\": [12, 12.692] }";

TEST(Twins, ARunInTwoLayoutsKeepsTheRicherAndTheRestOfTheOther) {
  const Reading reading =
      read(table + "[\n" + record + "| m | tg8 | 12.35 ± 0.49 |\n]\n\nbuild: 1a2b3c4 (1)\n");
  ASSERT_EQ(reading.results.size(), 1U);
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(12.346));
  EXPECT_THAT(dimension(reading, "threads"), ElementsAre("2"));
  EXPECT_EQ(field(reading.results[0].environment, "build"), "1a2b3c4");
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(Twins, OtherFiguresOtherCasesAndRepeatsInOneLayoutStayApart) {
  const auto count = [](const std::string& rows) {
    return read(record + "\n" + table + rows).results.size();
  };
  EXPECT_EQ(count("| m | tg8 | 12.36 |\n"), 2U);
  EXPECT_EQ(count("| other | tg8 | 12.35 |\n"), 2U);
  EXPECT_EQ(count("| m | tg8 | 12.35 |\n| m | tg8 | 12.35 |\n"), 2U);
}

TEST(CiLog, ThatSaysItIsIncompleteMakesItsRunsInvalid) {
  const std::string run = table + "| m | tg8 | 12.35 |\n";
  for (const char* notice : {"\x1b[33;1mJob's log exceeded limit of 4194304 bytes.\n",
                             "| m | tJob's log exceeded limit of 4194304 bytes.\n",
                             "2026-01-02T03:04:05.1234567Z ##[error]The operation was canceled.\n",
                             "ERROR: Job failed: canceled\n"}) {
    const Reading reading = read(run + notice);
    EXPECT_THAT(reading.results.at(0).invalid, HasSubstr("at line 4")) << notice;
    EXPECT_THAT(warnings(reading), Contains(says("4", "to a file"))) << notice;
  }
  EXPECT_EQ(read(run + "We used to see Job's log exceeded limit here.\n").results.at(0).invalid,
            "");
}

TEST(CiLog, MarksAndStampsAreNoPartOfALine) {
  EXPECT_THAT(
      means(read(table + "| m | tg8 | 12.35 |section_end:1700000000:step_script\r\x1b[0K\n"),
            "decode_tps"),
      ElementsAre(12.35));
  const std::string stamp = "[2026-01-02T03:04:05.123Z] ";
  EXPECT_THAT(dimension(read(stamp + "## Q4\n" + stamp + replaced(table, "\n", "\n" + stamp) +
                             "| m | tg8 | 12.35 |\n"),
                        "label"),
              ElementsAre("Q4"));
}

TEST(Input, NoSecretOfACommandLineIsKept) {
  for (const char* words :
       {"--hordekey s3cr3t-value", "--hordeconfig m 80 s3cr3t", "--metadata a=1 access_key=s3cr3t",
        "--args a=1,auth=s3cr3t,b=2", "--endpoint /v1/x?key=s3cr3t", "--api-key -s3cr3t"}) {
    const Reading reading = read("$ DB_PWD=s3cr3t llama-bench " + (words + (" -t 4\n" + table)) +
                                 "| m | tg8 | 12.35 |\n");
    EXPECT_THAT(dimension(reading, "args"),
                ElementsAre(AllOf(HasSubstr("-t 4"), Not(HasSubstr("s3cr3t")))))
        << words;
    EXPECT_THAT(dimension(reading, "env"), ElementsAre(""));
  }
}

TEST(Input, WhatAShellOrASpreadsheetAddsIsNoTitle) {
  for (const char* line :
       {"root@box:/work# ./go.sh s3cr3t", "(env) me@box dir % go s3cr3t", "/opt/bin/go s3cr3t",
        "At line:1 char:1", "Script started on today [TTY=\"/dev/pts/3\"]",
        "bench.exe : found 1 device", "======== Repacked 6 tensors"}) {
    EXPECT_THAT(dimension(read(line + ("\n" + table) + "| m | tg8 | 12.35 |\n"), "label"),
                ElementsAre(""))
        << line;
  }
}

}  // namespace
}  // namespace tokgate::test::tables_test
