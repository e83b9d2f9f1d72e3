#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "celmill/base/bytes.h"
#include "celmill/base/system.h"
#include "celmill/base/workers.h"
#include "celmill/config/settings.h"
#include "tool/command.h"

namespace celmill::tool {

/// Whether the stream is a terminal that should get colour. NO_COLOR turns it off.
bool wants_colour(Stream stream);

/// Results go to stdout. Throws an `Error` if they cannot, as on a full disk.
void print(std::string_view text);

/// Prints a long result in few writes. It cuts only between the texts that it is given, since a Windows console would
/// not put a split character together.
class BufferedPrinter {
public:
    void add(std::string_view text) {
        if (waiting_.append(text).size() >= piece_bytes) print(std::exchange(waiting_, {}));
    }
    void finish(std::string_view last) { print(waiting_.append(last)); }

private:
    std::string waiting_;
};

/// All else goes to stderr.
void print_error(std::string_view text);

/// Prints the diagnostics, and returns the exit status that they cause.
Exit report(const Diagnostics& diagnostics, const Settings& settings = Settings());

/// The same, but many of `cell-guess` end in a summary. `writes_guesses` says that they are now in the project file.
Exit report(Diagnostics diagnostics, const Project& project, bool writes_guesses = false);

/// The same for raw diagnostics, less those that the project allows.
Exit filter_and_report(Diagnostics raw, const Project& project);

/// From now on Ctrl-C does not end the program, but makes `is_interrupted` true.
void catch_interrupts();
bool is_interrupted();

/// A line on a terminal that counts the work of a long run, and is gone afterwards.
class ProgressLine {
public:
    explicit ProgressLine(bool quiet);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { erase(); }

    /// Thread-safe.
    void update(int done, int total);

    /// For `Workers`, which must not outlive this. Empty if no line is shown.
    StepListener listener();

    /// Makes way for other text. The line comes back if the work goes on.
    void erase();

private:
    void draw(const Step* step);

    std::mutex mutex_;
    std::chrono::steady_clock::time_point next_;
    int done_ = 0;
    int total_ = 0;
    bool enabled_;
    bool shown_ = false;
};

}  // namespace celmill::tool
