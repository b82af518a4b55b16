#pragma once

#include <exception>
#include <string>

namespace septum::internal {

  /// The name of the object that marks a file whose job a signal has cut short.
  inline constexpr char const* incompleteMarkName = "SeptumIncomplete";

  /// Prepares ROOT for a multi-threaded job. Call it before any other use of ROOT; only the first call acts.
  void initializeRoot();

  /// While it lives, keeps what ROOT would print on this thread. ROOT gives the cause of a failure only by printing it.
  /// Where ROOT would abort, as it does on some damaged files, a std::runtime_error is thrown instead.
  class RootMessages {
  public:
    RootMessages();
    RootMessages(RootMessages const&) = delete;
    RootMessages& operator=(RootMessages const&) = delete;
    ~RootMessages();

    bool hasError() const { return !firstError_.empty(); }

    /// `failure`, followed by ROOT's first error if there was one.
    std::string explain(std::string const& failure) const;

  private:
    friend void initializeRoot();
    static void handle(int level, bool abort, char const* location, char const* message);

    RootMessages* outer_;
    std::string firstError_;
  };

  /// Its message, without the long list of functions that a ROOT::RException adds.
  std::string causeOf(std::exception const& error);

  /// A name for an existing file or directory that ROOT takes literally. ROOT would otherwise expand `$` and `~`, and
  /// read `?`, `#` and `:` as parts of a URL.
  class LiteralPath {
  public:
    explicit LiteralPath(std::string const& path);
    LiteralPath(LiteralPath const&) = delete;
    LiteralPath& operator=(LiteralPath const&) = delete;
    ~LiteralPath();

    std::string const& name() const { return name_; }

  private:
    int descriptor_ = -1;
    std::string name_;
  };

}  // namespace septum::internal
