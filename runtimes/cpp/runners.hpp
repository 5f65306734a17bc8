// Listeners for GoogleTest and Catch2. A wrapped file of tests includes this after its last line.

#ifdef GTEST_TEST
#define OURO_GOOGLE_TEST
#endif
#if defined(CATCH_VERSION_MAJOR) && CATCH_VERSION_MAJOR == 2 && defined(CATCH_REGISTER_LISTENER)
#define OURO_CATCH_LISTENER Catch::TestEventListenerBase
#elif defined(INTERNAL_CATCH_TESTCASE) && \
    (defined(CATCH_TEST_MACROS_HPP_INCLUDED) || defined(CATCH_AMALGAMATED_HPP_INCLUDED))
#ifndef CATCH_AMALGAMATED_HPP_INCLUDED
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif
#define OURO_CATCH_LISTENER Catch::EventListenerBase
#define OURO_CATCH_3
#endif

#if defined(OURO_GOOGLE_TEST) || defined(OURO_CATCH_LISTENER)
// Under CTest, the tests of such a program count, and not its process.
extern "C" {
extern OURO_SHARED const char ouro_has_runner;
const char ouro_has_runner = 1;
}

namespace ouro_runtime {

// The runner may itself be wrapped, and what we ask of it is not the program's doing.
struct Muted {
  int before = ouro_mute(1);
  ~Muted() { ouro_mute(before); }
};

#ifdef OURO_GOOGLE_TEST
class GoogleListener : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo &test) override {
    const Muted muted;
    std::string name = test.test_suite_name();
    ouro_begin_test(name.append(".").append(test.name()).c_str(), test.file(), test.line());
  }
  void OnTestPartResult(const testing::TestPartResult &part) override {
    const Muted muted;
    if (part.failed()) ouro_fail_test(part.summary(), part.file_name(), part.line_number());
  }
  void OnTestEnd(const testing::TestInfo &test) override {
    const Muted muted;
    ouro_end_test(test.result()->Failed()   ? "failed"
                  : test.result()->Passed() ? "passed"
                                            : "skipped");
  }
};

inline void listen_to_google_test() {
  static const bool once OURO_UNUSED =
      (testing::UnitTest::GetInstance()->listeners().Append(new GoogleListener), true);
}
#endif

#ifdef OURO_CATCH_LISTENER
struct CatchListener : OURO_CATCH_LISTENER {
#ifdef OURO_CATCH_3
  using EventListenerBase::EventListenerBase;
  using Handled = void;
#else
  using TestEventListenerBase::TestEventListenerBase;
  using Handled = bool;
#endif

  void testCaseStarting(const Catch::TestCaseInfo &test) override {
    const Muted muted;
    ouro_begin_test(test.name.c_str(), test.lineInfo.file, static_cast<long>(test.lineInfo.line));
  }
  Handled assertionEnded(const Catch::AssertionStats &stats) override {
    const Muted muted;
    const Catch::AssertionResult &result = stats.assertionResult;
    if (result.isOk()) return Handled(1);
    std::string message = result.hasExpression() ? result.getExpressionInMacro() : "failed:";
    if (result.hasExpandedExpression())
      message.append("\nwith expansion: ").append(result.getExpandedExpression());
    for (const auto &note : stats.infoMessages) message.append("\n").append(note.message);
#ifdef OURO_CATCH_3
    const std::string said(result.getMessage());
    if (message.find(said) == std::string::npos) message.append("\n").append(said);
#endif
    ouro_fail_test(message.c_str(), result.getSourceInfo().file,
                   static_cast<long>(result.getSourceInfo().line));
    return Handled(1);
  }
  void testCaseEnded(const Catch::TestCaseStats &stats) override {
    const Muted muted;
    const Catch::Counts &cases = stats.totals.testCases;
    ouro_end_test(cases.failed ? "failed" : cases.passed ? "passed" : "skipped");
  }
};

inline void listen_to_catch() {
#ifdef OURO_CATCH_3
  static const Catch::ListenerRegistrar<CatchListener> once("ouroboros");
#else
  static const Catch::ListenerRegistrar<CatchListener> once;
#endif
}
#endif

inline bool listen(const char *compiled_as, const char *label) {
  const Muted muted;
  ouro_name_file(compiled_as, label);
#ifdef OURO_GOOGLE_TEST
  listen_to_google_test();
#endif
#ifdef OURO_CATCH_LISTENER
  listen_to_catch();
#endif
  return true;
}

} // namespace ouro_runtime

#define OURO_LISTEN(id, label) \
  static const bool ouro_listening_##id OURO_UNUSED = ouro_runtime::listen(__FILE__, label);
#else
#define OURO_LISTEN(id, label)
#endif
