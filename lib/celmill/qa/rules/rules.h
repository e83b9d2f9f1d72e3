#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/image/components.h"
#include "celmill/image/image.h"
#include "celmill/qa/qa_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

inline constexpr int largest_speck = 4;  ///< in pixels
inline constexpr int most_specks = 3;

/// What is drawn in a frame: the measurements that the rules keep instead of its pixels.
struct Figure {
    std::int64_t area = 0;  ///< the pixels that stand out from the background
    Rect bounds;
    double centre_x = 0;
    double centre_y = 0;
    std::uint64_t digest = 0;
    bool is_flat = false;  ///< the whole frame has one colour
    /// The first pixel of each tiny component with clear space around it, up to `most_specks`.
    std::vector<Point> specks;

    // Measured only for a 1-bit device.
    std::int64_t alpha_sum = 0;
    std::int64_t light_sum = 0;  ///< of luma times alpha
};

/// A sprite under check: what the rules know of it, and what they have found. It measures every frame once, and
/// keeps no pixels: a rule that needs some asks `sprite.frames`, and only for the frames that the figures point to.
class CheckedSprite {
public:
    CheckedSprite(const Sprite& checked, const QaOptions& qa_options, const DeviceOptions& device_options,
                  Workers& pool);

    const Sprite& sprite;
    const QaOptions& options;
    const DeviceOptions& device;
    Workers& workers;

    Rgba background() const { return background_; }
    const Figure& figure(int frame) const { return figures_[frame]; }
    bool is_drawn(Rgba pixel) const { return stands_out(pixel, background_); }
    bool same_picture(int a, int b) const { return figures_[a].digest == figures_[b].digest; }

    /// Whether the frames follow each other in time. Those of a tile set, a font or a set do not.
    bool is_animated() const { return is_animated_; }

    /// Whether someone made it as an animation. The rules about motion judge no other.
    bool is_judged(const Animation& animation) const { return is_animated_ && animation.authorship.is_made; }

    /// Whether an engine's project has it, but no clip plays it, and neither its file nor a setting times or cuts it.
    bool is_unplayed() const;

    /// Whether a setting or the sprite's name says that it is a tile set, a font or a set; or they say nothing, and it
    /// is unplayed. Its pixels do not count, since a wrong cell makes anything look like tiles.
    bool is_stated_not_animated() const;

    /// The runs of frames that play one after another. In a sheet of several rows that no animation is named for,
    /// each row is one.
    std::vector<std::vector<int>> sequences(const Animation& animation) const;

    /// "'walk' of 'hero'", or "'coin'".
    std::string name_of(const Animation& animation) const;

    /// The frame's number in a message. A joined sprite's is counted within its part, since that is the file named.
    int number_of(int frame) const;

    /// "frame 3 of 'hero'", or of a joined sprite "frame 3 of 'walk' of 'hero'".
    std::string name_of_frame(int frame) const;

    /// What is reported from now on is of this rule, and about this animation if there is one.
    void start(Rule rule, const Animation* animation = nullptr);

    /// A warning, unless `severity` says otherwise.
    void report(std::optional<int> frame, std::string message, std::string hint = {},
                Severity severity = Severity::warning);

    /// A fault in a frame's picture. It is one finding, the most severe, however many animations play the frame or its
    /// mirror image. An animation that allows the rule adds none.
    void report_picture(const Animation& animation, int frame, Severity severity, std::string message,
                        std::string hint = {});

    /// What the rule has found. Call it before another starts.
    Diagnostics take_findings();

private:
    /// What a frame shares with its mirror images and with no other: its file, its place there, and its area.
    using Drawing = std::tuple<std::string, Rect, std::int64_t>;
    Drawing drawing_of(int frame) const;

    Rgba background_{};
    std::vector<Figure> figures_;
    bool is_animated_ = false;
    Rule rule_{};
    const Animation* animation_ = nullptr;
    Diagnostics findings_;
    std::map<Drawing, std::size_t> faulty_pictures_;  ///< indexes into `findings_`
};

/// What an animation shows. A figure that idles or walks stays in its place and in sight; in an action it may lunge,
/// recoil or vanish.
enum class Activity : std::uint8_t { unknown, steady, action };

/// From the words of the animation's name, or of the sprite's if it has none of its own. "run_shoot" is a run.
/// What plays once is an action unless its name says otherwise.
Activity activity_of(const Sprite& sprite, const Animation& animation);

/// Whether the name says that the motion never rests, as in a walk, a flight or a spin.
bool is_continuous(const Sprite& sprite, const Animation& animation);

/// The frames that are played only by animations which allow the rule.
std::set<int> frames_allowing(std::span<const Animation> animations, Rule rule);

// The functions in the table of rules.

void find_blank_frames(CheckedSprite& checked, const Animation& animation);
void find_repeated_frames(CheckedSprite& checked, const Animation& animation);
void find_loop_seam(CheckedSprite& checked, const Animation& animation);
void find_stray_pixels(CheckedSprite& checked, const Animation& animation);
void find_unused_frames(CheckedSprite& checked);

void find_cut_through(CheckedSprite& checked);
void find_jitter(CheckedSprite& checked);

void find_fps_above_refresh(CheckedSprite& checked, const Animation& animation);
void find_uneven_cadence(CheckedSprite& checked, const Animation& animation);
void find_bus_too_slow(CheckedSprite& checked, const Animation& animation);

void find_flashes(CheckedSprite& checked, const Animation& animation);
void find_losses_in_one_bit(CheckedSprite& checked);
void find_too_big_for_screen(CheckedSprite& checked);

}  // namespace celmill
