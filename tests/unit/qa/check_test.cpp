#include "celmill/qa/check.h"

#include <mutex>

#include <gmock/gmock.h>

#include "celmill/device/device_sprite.h"
#include "celmill/qa/rules/rules.h"
#include "tests/unit/pictures.h"

namespace celmill::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A timed sprite that loops through `frames` at 6 fps.
Sprite looping(Frames frames) {
    Sprite sprite{.name = "hero", .frames = std::move(frames)};
    sprite.animations = {{.entries = entries_of(frame_range(0, sprite.frames.count() - 1))}};
    sprite.origin.frames.resize(sprite.frames.count());
    sprite.origin.timed = true;
    return sprite;
}

template <class... Images>
Sprite looping(Image first, Images... rest) {
    return looping(Frames({Frame::of(std::move(first)), Frame::of(std::move(rest))...}));
}

/// The cells of a strip that nothing gives a timing.
Sprite cut_strip(Image strip, int cell_width) {
    const Frame sheet = Frame::of(std::move(strip));
    std::vector<Frame> cells;
    for (int x = 0; x < sheet.pixels.w(); x += cell_width)
        cells.push_back(sheet.part({x, 0, cell_width, sheet.pixels.h()}));
    Sprite sprite = looping(Frames(cells));
    sprite.origin.grid.cell = sprite.size();
    sprite.origin.columns = count_of(cells);
    sprite.origin.timed = false;
    return sprite;
}

/// A white 4x4 figure in a 16x16 frame. Each `pose` has one pixel in a shade of its own.
Image square_at(Point at, int pose) {
    Image image({16, 16});
    image.fill(Rect::at(at, {4, 4}), rgb(0xFFFFFF));
    image.at(at.x + 1, at.y + 1) = rgba(pose % 256, pose / 256, 0);
    return image;
}

Image pose(int number) {
    return square_at({2, 2}, number);
}

Image with_specks(Image image, std::initializer_list<Point> specks) {
    for (const Point speck : specks) image.at(speck.x, speck.y) = rgb(0xFFFFFF);
    return image;
}

Diagnostics findings_in(const Sprite& sprite, const QaOptions& options = {}, const DeviceOptions& device = {}) {
    Workers workers(2);
    CheckedSprite checked(sprite, options, device, workers);
    return check_sprite(checked);
}

/// Each finding as "rule frame".
std::vector<std::string> found_in(const Sprite& sprite, const QaOptions& options = {},
                                  const DeviceOptions& device = {}) {
    std::vector<std::string> found;
    for (const Diagnostic& finding : findings_in(sprite, options, device))
        found.push_back(std::string(id_of(finding.rule)) + (finding.frame ? " " + std::to_string(*finding.frame) : ""));
    return found;
}

Sprite at_fps(int fps, Sprite sprite = looping(pose(0), pose(1), pose(2))) {
    sprite.animations[0].rate = Rate(fps);
    return sprite;
}

/// The sprite, with one animation of that name and order.
Sprite playing(Sprite sprite, std::string name, const std::vector<int>& frames) {
    sprite.animations = {{.name = std::move(name), .entries = entries_of(frames)}};
    return sprite;
}

/// The severity of each finding.
std::vector<Severity> severities_in(const Sprite& sprite) {
    std::vector<Severity> severities;
    for (const Diagnostic& finding : findings_in(sprite)) severities.push_back(finding.severity);
    return severities;
}

/// A long clip that is drawn as it is asked for, and counts that.
class CountedClip {
public:
    static constexpr int length = 300;
    static constexpr Size size{128, 128};

    /// Frame 100 is out of line, 150 has a speck, and 200 is empty.
    Frames frames() {
        return {length, size, [this](int index) {
                    Image image(size);
                    if (index != 200) image.paste(square_at({index == 100 ? 6 : 2, 2}, index), {});
                    if (index == 150) image.at(12, 12) = rgb(0xFFFFFF);
                    return counted(Frame::of(std::move(image)));
                }};
    }

    int decoded() const { return decoded_; }
    int most_alive() const { return most_alive_; }

private:
    Frame counted(Frame frame) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(alive_, [](const std::weak_ptr<const Image>& each) { return each.expired(); });
        alive_.push_back(frame.owner);
        most_alive_ = std::max(most_alive_, count_of(alive_));
        ++decoded_;
        return frame;
    }

    std::mutex mutex_;
    std::vector<std::weak_ptr<const Image>> alive_;
    int decoded_ = 0;
    int most_alive_ = 0;
};

}  // namespace

TEST(Check, SoundAnimationHasNoFindings) {
    EXPECT_THAT(found_in(looping(pose(0), pose(1), pose(2), pose(3))), IsEmpty());
}

TEST(Check, NameOfASetSilencesRulesOfMotion) {
    Sprite sprite = cut_strip(drawn({".##......##.", ".##......#o."}), 4);
    EXPECT_THAT(found_in(sprite), ElementsAre("blank-frame 1"));
    sprite.name = "ui/icons";
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(BlankFrame, GapBetweenDrawnFramesIsReportedOnce) {
    EXPECT_THAT(found_in(looping(drawn({"##"}), drawn({".."}), drawn({".."}), drawn({"#o"}))),
                ElementsAre("blank-frame 1"));
}

TEST(BlankFrame, AnimationThatNobodyMadeIsNotJudged) {
    Sprite sprite = looping(pose(0), Image({16, 16}), pose(2));
    EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::warning));
    sprite.animations[0].authorship.is_made = false;
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(BlankFrame, FlickerIsANoteButNotInAWalk) {
    const Sprite sprite = looping(pose(0), Image({16, 16}), pose(0), Image({16, 16}));
    EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::note, Severity::note));
    EXPECT_THAT(severities_in(playing(sprite, "walk", {0, 1, 2, 3})),
                ElementsAre(Severity::warning, Severity::warning));
}

TEST(BlankFrame, EffectThatDiesAwayAndStartsAgainIsANote) {
    EXPECT_THAT(severities_in(looping(drawn({".#########."}), drawn({".....#....."}), drawn({"..........."}),
                                      drawn({".####o####."}))),
                ElementsAre(Severity::note));
}

TEST(BlankFrame, ListedTwiceOrInAnEffectThatNothingPlaysIsANote) {
    Sprite sprite = looping(pose(0), Image({16, 16}), pose(2));
    EXPECT_THAT(severities_in(playing(sprite, "lights", {0, 1, 2, 1})), ElementsAre(Severity::note));
    sprite.name = "FX/thunder";
    EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::warning));
    sprite.animations[0].authorship.is_mode_stated = false;
    EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::note));
}

TEST(BlankFrame, FigureThatFillsItsFrameIsNoLayer) {
    Sprite sprite = looping(drawn({"##"}), drawn({".."}), drawn({"#o"}));
    sprite.name = "catch_sword";
    EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::warning));
}

TEST(Check, LayerMayBeHiddenOrHoldStill) {
    Sprite sprite = playing(looping(pose(0), pose(1), pose(1), Image({16, 16}), pose(0)), "walk", {0, 1, 2, 3, 4});
    for (const char* body : {"swordsman", "chair", "weapons/hero"}) {
        sprite.name = body;
        EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::warning, Severity::note, Severity::note)) << body;
    }
    for (const char* layer : {"player_sword", "HeroArms", "longhair_walk"}) {
        sprite.name = layer;
        EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::note)) << layer;
    }
}

TEST(BlankFrame, EffectMayFadeToNothing) {
    EXPECT_THAT(found_in(looping(drawn({"#####"}), drawn({".###."}), drawn({"..#.."}), drawn({"....."}))), IsEmpty());
}

TEST(BlankFrame, LoopMayNotVanishAllAtOnce) {
    Sprite sprite = looping(drawn({"##"}), drawn({"#o"}), drawn({".."}));
    EXPECT_THAT(found_in(sprite), ElementsAre("blank-frame 2"));
    sprite.animations[0].mode = Mode::once;
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(RepeatedFrame, RunOfEqualPicturesIsOneNote) {
    const Diagnostics findings = findings_in(looping(pose(0), pose(1), pose(1), pose(1), pose(2)));
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].severity, Severity::note);
    EXPECT_EQ(findings[0].message, "frame 2 of 'hero' is the same picture as frame 1, and so on up to frame 3");
}

TEST(RepeatedFrame, LoneCopyIsANote) {
    const Sprite sprite = playing(looping(pose(0), pose(1), pose(1), pose(2)), "walk", {0, 1, 2, 3});
    EXPECT_THAT(found_in(sprite), ElementsAre("repeated-frame 2"));
    EXPECT_THAT(severities_in(sprite), ElementsAre(Severity::note));
}

TEST(RepeatedFrame, TimingByCopiesIsMeant) {
    EXPECT_THAT(found_in(looping(pose(0), pose(0), pose(1), pose(1), pose(2), pose(2))), IsEmpty());
}

TEST(RepeatedFrame, FrameThatIsListedTwiceIsMeant) {
    Sprite sprite = looping(pose(0), pose(1));
    sprite.animations[0].entries = {{0}, {1}, {1}};
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(LoopSeam, LastFrameRepeatsTheFirst) {
    EXPECT_THAT(found_in(looping(pose(0), pose(1), pose(0))), ElementsAre("loop-seam 2"));
}

TEST(LoopSeam, IsAWarningOnlyWhereTheMotionShouldRunOn) {
    const auto severity = [](const std::string& name, bool is_mode_stated, CellFrom from) {
        Sprite sprite = playing(looping(pose(0), pose(1), pose(0)), name, {0, 1, 2});
        sprite.animations[0].authorship.is_mode_stated = is_mode_stated;
        sprite.origin.cell_from = from;
        return severities_in(sprite).at(0);
    };
    EXPECT_EQ(severity("walk", true, CellFrom::file), Severity::warning);
    EXPECT_EQ(severity("walk", false, CellFrom::series), Severity::note);
    EXPECT_EQ(severity("glow", true, CellFrom::series), Severity::warning);
    EXPECT_EQ(severity("glow", true, CellFrom::file), Severity::note);
    EXPECT_EQ(severity("idle", true, CellFrom::series), Severity::note);
    EXPECT_EQ(severity("attack", true, CellFrom::series), Severity::note);
}

TEST(LoopSeam, RestInAWrittenOrderIsMeantButItsPicturesAreJudged) {
    EXPECT_THAT(found_in(playing(looping(pose(0), pose(1)), "idle", {0, 1, 1, 0})), IsEmpty());
    EXPECT_THAT(found_in(playing(looping(pose(0), with_specks(pose(1), {{10, 4}})), "idle", {0, 1, 1, 0})),
                ElementsAre("stray-pixel 1"));
}

TEST(LoopSeam, HeldPoseDoesNotStutter) {
    Sprite sprite = looping(pose(0), pose(1), pose(0));
    sprite.animations[0].entries[0].hold = 2;
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(UnusedFrame, EmptyCellsAreNotListed) {
    Sprite sprite = looping(pose(0), pose(1), Image({16, 16}), pose(3), pose(4));
    sprite.animations[0].entries = {{0}, {1}};
    EXPECT_THAT(found_in(sprite), ElementsAre("unused-frame 3"));
    EXPECT_EQ(findings_in(sprite).at(0).message, "no animation of 'hero' plays frames 3, 4");
}

TEST(CutThrough, WrongCellPartsTheFigures) {
    const auto strip = [] {
        return drawn({".####..####..####..####.",  //
                      ".#o##..##o#..####..#oo#.",  //
                      ".####..####..#o##..####."});
    };
    EXPECT_THAT(found_in(cut_strip(strip(), 6)), IsEmpty());
    EXPECT_THAT(found_in(cut_strip(strip(), 8)), testing::Contains("cut-through 0"));
}

TEST(CutThrough, LooksDownAColumnToo) {
    Sprite sprite = looping(drawn({"..", "..", "##"}), drawn({"##", "..", ".."}));
    sprite.origin.columns = 1;
    EXPECT_THAT(findings_in(sprite).at(0).message, HasSubstr("first below frame 0"));
}

TEST(Jitter, FrameStepsOffAStillPathAndBack) {
    const Sprite sprite = looping(pose(0), pose(1), square_at({5, 0}, 2), pose(3), pose(4));
    EXPECT_THAT(found_in(sprite), ElementsAre("jitter 2"));
    EXPECT_THAT(findings_in(sprite).at(0).message, HasSubstr("jumps 3 pixels right and 2 pixels up and back"));
}

TEST(Jitter, TravelAndABobOfOnePixelAreMeant) {
    EXPECT_THAT(
        found_in(looping(square_at({0, 2}, 0), square_at({3, 2}, 1), square_at({6, 2}, 2), square_at({9, 2}, 3))),
        IsEmpty());
    EXPECT_THAT(found_in(looping(pose(0), pose(1), square_at({2, 3}, 2), pose(3), pose(4))), IsEmpty());
}

TEST(Jitter, LungeInAnActionIsOnlyANote) {
    const Sprite sprite = looping(pose(0), pose(1), square_at({7, 2}, 2), pose(3));
    EXPECT_THAT(severities_in(playing(sprite, "run", {0, 1, 2, 3})), ElementsAre(Severity::warning));
    EXPECT_THAT(severities_in(playing(sprite, "attack", {0, 1, 2, 3})), ElementsAre(Severity::note));
}

TEST(Jitter, HopAndTurnsOfTwoPlacesAreMeant) {
    EXPECT_THAT(found_in(looping(square_at({2, 10}, 0), square_at({2, 6}, 1), square_at({2, 4}, 2),
                                 square_at({2, 6}, 3), square_at({2, 10}, 4))),
                IsEmpty());
    EXPECT_THAT(found_in(looping(pose(0), square_at({2, 7}, 0), pose(0), square_at({2, 7}, 0))), IsEmpty());
}

TEST(Check, FaultIsOneFindingUnlessEveryAnimationThatPlaysItAllowsIt) {
    Sprite sprite = playing(looping(pose(0), pose(1), square_at({7, 2}, 2), pose(3)), "walk", {0, 1, 2, 3});
    sprite.animations.push_back({.name = "run", .entries = entries_of(std::array{3, 2, 1, 0})});
    EXPECT_THAT(found_in(sprite), ElementsAre("jitter 2"));
    sprite.animations[0].allow = {Rule::jitter};
    EXPECT_EQ(findings_in(sprite).at(0).animation, "run");
    sprite.animations[1].allow = {Rule::jitter};
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(StrayPixel, SpeckInOneFrameOnly) {
    const Sprite sprite = looping(pose(0), with_specks(pose(1), {{10, 4}}), pose(2));
    EXPECT_THAT(found_in(sprite), ElementsAre("stray-pixel 1"));
    EXPECT_THAT(findings_in(sprite).at(0).message, HasSubstr("at 10,4"));
}

TEST(StrayPixel, SparkComesFromSomethingInTheFrameBefore) {
    Image flame = pose(0);
    flame.fill({6, 3, 3, 2}, rgb(0xFF8000));
    EXPECT_THAT(found_in(looping(std::move(flame), with_specks(pose(1), {{10, 4}}), pose(2))), IsEmpty());
}

TEST(StrayPixel, SparksComeInNumbersOrLast) {
    EXPECT_THAT(found_in(looping(pose(0), with_specks(pose(1), {{10, 0}, {10, 4}, {10, 8}, {0, 10}}), pose(2))),
                IsEmpty());
    EXPECT_THAT(found_in(looping(pose(0), with_specks(pose(1), {{10, 4}}), with_specks(pose(2), {{11, 4}}), pose(3))),
                IsEmpty());
}

TEST(FpsAboveRefresh, NamesAFrameThatIsNeverShown) {
    const Sprite sprite = at_fps(120, looping(pose(0), pose(1)));
    EXPECT_THAT(found_in(sprite, {.refresh = {.hz = 50}}), ElementsAre("fps-above-refresh 0"));
    EXPECT_THAT(found_in(at_fps(100, sprite), {.refresh = {.hz = 50}}), ElementsAre("fps-above-refresh 1"));
    EXPECT_THAT(found_in(sprite, {.refresh = {.hz = 120}}), IsEmpty());
}

TEST(UnevenCadence, FramesLastTwoOrThreeRefreshes) {
    EXPECT_THAT(found_in(at_fps(24)), ElementsAre("uneven-cadence 0"));
    EXPECT_EQ(findings_in(at_fps(24)).at(0).hint, "20 or 30 fps would be even");
    EXPECT_THAT(found_in(at_fps(30)), IsEmpty());
    EXPECT_THAT(found_in(at_fps(24), {.refresh = {.player = Player::countdown}}), IsEmpty());
}

TEST(Check, TimingIsANoteUntilAScreenIsNamed) {
    for (const int fps : {24, 90}) {
        EXPECT_EQ(findings_in(at_fps(fps)).at(0).severity, Severity::note);
        EXPECT_EQ(findings_in(at_fps(fps), {.on_screen = true}).at(0).severity, Severity::warning);
    }
}

TEST(UnevenCadence, CountsTheRefreshesThatTheBusAllows) {
    const QaOptions slow{.bus = Bus{BusKind::i2c, 400'000}};
    EXPECT_THAT(findings_in(at_fps(30), slow).at(0).message, HasSubstr("its bus limits to 42.9 Hz"));
    EXPECT_THAT(found_in(at_fps(22), slow), IsEmpty());
    EXPECT_THAT(found_in(at_fps(100), slow), ElementsAre("bus-too-slow 0"));
    EXPECT_THAT(findings_in(at_fps(22), {.bus = Bus{BusKind::spi, 8'000'000}}).at(0).message, HasSubstr("60 Hz"));
}

TEST(BusTooSlow, ScreenTakesLongerToSendThanAFrameLasts) {
    EXPECT_THAT(found_in(at_fps(60), {.bus = Bus{BusKind::i2c, 400'000}}), ElementsAre("bus-too-slow 0"));
    EXPECT_THAT(found_in(at_fps(42), {.bus = Bus{BusKind::i2c, 400'000}}), IsEmpty());
    EXPECT_THAT(found_in(at_fps(60), {.bus = Bus{BusKind::spi, 8'000'000}}), IsEmpty());
}

TEST(BusTooSlow, HintOffersSendingLessOnlyIfThatIsQuickEnough) {
    QaOptions slow{.bus = Bus{BusKind::i2c, 10'000}};
    const Sprite sprite = at_fps(20, looping(drawn({".###", "####"}), drawn({"####", "###."})));
    // Two pages of 4 columns and 10 bytes of commands, at 9 clocks each.
    EXPECT_THAT(findings_in(sprite, slow).at(0).hint, HasSubstr("only what changed (about 16.2 ms"));
    slow.bus = Bus{BusKind::i2c, 1'000};
    EXPECT_EQ(findings_in(sprite, slow).at(0).hint, "lower its rate, or raise the bus clock");
}

TEST(Flash, MoreThanThreeASecondOverAQuarterOfTheScreen) {
    const Sprite strobe = looping(drawn({".###", "####"}), drawn({".ooo", "oooo"}));
    EXPECT_THAT(found_in(at_fps(10, strobe), {.screen = Size{4, 4}}), ElementsAre("flash 1"));
    EXPECT_THAT(found_in(at_fps(6, strobe), {.screen = Size{4, 4}}), IsEmpty());
    EXPECT_THAT(found_in(at_fps(10, strobe), {.screen = Size{8, 8}}), IsEmpty());
}

TEST(Flash, IsSeenAcrossBatchesOfLargeFrames) {
    constexpr Size size{1024, 512};
    Sprite sprite = at_fps(10, looping(Image(size, rgb(0xFFFFFF)), Image(size, rgb(0))));
    sprite.animations[0].entries = entries_of(std::array{0, 1, 0, 1, 0, 1, 0, 1});
    sprite.animations[0].mode = Mode::once;
    EXPECT_THAT(found_in(sprite, {.screen = size}), testing::Contains("flash 1"));
}

TEST(LostInOneBit, FramesTurnBlankSolidOrIdentical) {
    const auto tinted = [](Image image, int grey) {
        image.at(0, 0) = rgba(grey, grey, grey);
        return image;
    };
    const Sprite sprite =
        looping(drawn({"#o."}), tinted(drawn({"#o."}), 200), drawn({"oo."}), tinted(drawn({"###"}), 200));
    EXPECT_THAT(found_in(sprite, {.one_bit = true}, {.threshold = 128}),
                ElementsAre("lost-in-1bit 2", "lost-in-1bit 3", "lost-in-1bit 1"));
    EXPECT_THAT(found_in(sprite), IsEmpty());
}

TEST(LostInOneBit, FrameOfOneColourLosesNothing) {
    EXPECT_THAT(found_in(looping(drawn({"#."}), drawn({"oo"}), drawn({"##"})), {.one_bit = true}, {.threshold = 128}),
                IsEmpty());
}

TEST(LostInOneBit, FadeMayStartOrEndUnlit) {
    const auto shaded = [](int grey, int alpha) {
        Image image({8, 8});
        image.fill({2, 2, 4, 4}, rgba(grey, grey, grey, alpha));
        return image;
    };
    const auto lost = [](const Sprite& sprite) {
        return found_in(sprite, {.one_bit = true}, {.ink = Ink::light, .threshold = 128});
    };
    EXPECT_THAT(lost(looping(shaded(255, 255), shaded(255, 200), shaded(255, 140), shaded(255, 60))), IsEmpty());
    EXPECT_THAT(lost(looping(shaded(60, 255), shaded(160, 255), shaded(255, 255))), IsEmpty());
    EXPECT_THAT(lost(looping(shaded(255, 255), shaded(255, 60))), IsEmpty());
    EXPECT_THAT(lost(looping(shaded(255, 255), shaded(60, 255))), ElementsAre("lost-in-1bit 1"));
    EXPECT_THAT(lost(looping(shaded(255, 255), shaded(255, 60), shaded(200, 255))), ElementsAre("lost-in-1bit 1"));
    EXPECT_THAT(lost(looping(shaded(255, 100), shaded(255, 60))), ElementsAre("lost-in-1bit 0"));
}

TEST(JoinedSprite, MessagesCountFramesWithinThePart) {
    Sprite sprite = looping(pose(0), pose(1), pose(2), Image({16, 16}), pose(4), pose(4), pose(5));
    sprite.origin.is_joined = true;
    sprite.origin.row_lengths = {2, 5};
    sprite.animations = {{.name = "idle", .entries = entries_of(frame_range(0, 1))},
                         {.name = "run", .entries = entries_of(frame_range(2, 6))}};
    EXPECT_THAT(found_in(sprite), ElementsAre("blank-frame 3", "repeated-frame 5"));
    EXPECT_EQ(findings_in(sprite).at(0).message, "frame 1 is empty, so 'run' of 'hero' blinks");
    EXPECT_EQ(findings_in(sprite).at(1).message, "frame 3 of 'run' of 'hero' is the same picture as frame 2");
}

TEST(TooBigForScreen, EitherSideMayBeTooLong) {
    const Sprite sprite = looping(pose(0));
    EXPECT_THAT(found_in(sprite, {.screen = Size{16, 16}}), IsEmpty());
    EXPECT_THAT(found_in(sprite, {.screen = Size{15, 64}}), ElementsAre("too-big-for-screen"));
    EXPECT_THAT(found_in(sprite, {.screen = Size{64, 15}}), ElementsAre("too-big-for-screen"));
}

TEST(FlashBudget, CountsPixelsAndTables) {
    Workers workers(1);
    const Sprite sprite = looping(pose(0), pose(1));
    EXPECT_EQ(flash_bytes(sprite, to_device(sprite, {}, workers)), 2 * 32 + 20 + 24 + 2 * 2);
}

TEST(FlashBudget, NamesTheLargestSpritesFirst) {
    const std::vector<FlashUse> uses{{"a", "a.png", 10}, {"b", "b.png", 30}};
    EXPECT_THAT(check_budget(uses, 40), IsEmpty());
    const Diagnostics findings = check_budget(uses, 39);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].file, "b.png");
    EXPECT_THAT(findings[0].message, HasSubstr("1 over the budget of 39; largest: 'b' (30), 'a' (10)"));
}

TEST(CheckOnDemand, DecodesEachFrameAboutOnceAndKeepsNone) {
    CountedClip clip;
    EXPECT_THAT(found_in(looping(clip.frames())), ElementsAre("blank-frame 200", "jitter 100", "stray-pixel 150"));
    EXPECT_LE(clip.decoded(), CountedClip::length + 50);
    EXPECT_LE(clip.most_alive(), 4);
}

TEST(CheckOnDemand, EachRuleOfTheScreenAddsOnePass) {
    CountedClip clip;
    Workers workers(2);
    const QaOptions options{.one_bit = true, .screen = CountedClip::size};
    const DeviceOptions device{.ink = Ink::light, .threshold = 128};
    const std::vector<std::string> found = found_in(looping(clip.frames()), options, device);
    // Telling a figure from other art takes a sample of a million pixels.
    constexpr int sample = (1 << 20) / (128 * 128);
    EXPECT_LE(clip.decoded(), 3 * CountedClip::length + 60 + sample);
    EXPECT_LE(clip.most_alive(), CountedClip::length / 4);
    EXPECT_EQ(found, found_in(looping(clip.frames().held(workers)), options, device));
}

}  // namespace celmill::test
