#include "celmill/pipeline/jobs.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/device/device_sprite.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/frame_spool.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// Equal for the sprites that are written together. Empty for those that take the build's name.
std::string_view group_of(const SpritePlan& sprite, Scope scope, const Settings& settings) {
    if (scope != Scope::atlas) return scope == Scope::all ? std::string_view() : sprite.name;
    if (const std::string& named = sprite.settings->read.atlas_name; !named.empty())
        return named == settings.exports.project_name ? std::string_view() : named;
    if (settings.grouping == Grouping::all) return {};
    return settings.grouping == Grouping::folder ? sprite.folder : sprite.name;
}

std::vector<std::vector<int>> grouped(std::span<const SpritePlan> sprites, std::span<const int> indexes, Scope scope,
                                      const Settings& settings) {
    std::vector<std::vector<int>> groups;
    std::map<std::string_view, std::size_t> places;
    for (const int index : indexes) {
        const std::size_t place =
            scope == Scope::sprite
                ? groups.size()
                : places.try_emplace(group_of(sprites[index], scope, settings), groups.size()).first->second;
        if (place == groups.size()) groups.emplace_back();
        groups[place].push_back(index);
    }
    return groups;
}

/// Without the settings that change no page.
AtlasOptions packing_of(AtlasOptions options) {
    const AtlasOptions defaults;
    options.max_pixels = defaults.max_pixels;
    if (!options.trim) options.trim_alpha = defaults.trim_alpha;
    if (options.pack != Packing::grid) options.columns = defaults.columns;
    return options;
}

struct BatchSprite {
    bool is_needed = false;  ///< by a job that the cache lacks
    SharedSettings settings;
    std::optional<Sprite> sprite;
    CacheEntry entry;  ///< of its loading
};

/// The sprites of a batch wait for each other, so those past this many bytes wait in a spool.
constexpr std::int64_t most_plain_batch_bytes = 32 << 20;
constexpr std::size_t most_spooled_in_memory = 64 << 20;

void shrink_to_wait(Sprite& sprite, std::atomic<std::int64_t>& plain_bytes, const FrameSpool& spool, Workers& workers) {
    if (!holds_pixels(sprite)) return;
    // A few small frames may keep a large sheet.
    const std::shared_ptr<const Image> sheet = sprite.frames.at(0).owner;
    const std::int64_t sheet_bytes = sheet ? sheet->size().area() * std::int64_t{sizeof(Rgba)} : 0;
    if (plain_bytes.fetch_add(std::max(sprite.frames.decoded_bytes(), sheet_bytes)) > most_plain_batch_bytes)
        change_frames(sprite, [&](const Frames& frames) { return spool.keep(frames, workers); });
}

}  // namespace

Scope scope_under(const Format& format, const Settings& settings) {
    if (format.scope != Scope::atlas || settings.names_atlases || settings.grouping == Grouping::folder)
        return format.scope;
    return settings.grouping == Grouping::all ? Scope::all : Scope::sprite;
}

std::vector<Batch> plan_jobs(std::span<const SpritePlan> sprites, std::span<const Format* const> formats,
                             const Settings& settings) {
    if (sprites.empty()) return {};
    std::map<Scope, std::vector<const Format*>, std::greater<>> widest_first;
    for (const Format* format : formats) widest_first[scope_under(*format, settings)].push_back(format);

    std::vector<Batch> batches;
    for (const std::vector<int>& together :
         grouped(sprites, frame_range(0, count_of(sprites) - 1), widest_first.begin()->first, settings)) {
        Batch& batch = batches.emplace_back();
        for (const auto& [scope, its_formats] : widest_first) {
            for (std::vector<int>& group : grouped(sprites, together, scope, settings)) {
                const std::string name(group_of(sprites[group[0]], scope, settings));
                batch.push_back({name.empty() ? settings.exports.project_name : name, std::move(group), its_formats});
            }
        }
    }
    return batches;
}

constexpr Format flash_count{.name = "flash"};

ExportOptions export_options_for(const Project& project, const std::string& name,
                                 std::span<const Sprite* const> sprites, std::span<const SharedSettings> settings,
                                 Diagnostics& diagnostics) {
    ExportOptions options = settings[0]->exports_for(*sprites[0]);
    // The limit is for one file, so a shared atlas takes the highest.
    std::int64_t max_pixels = options.atlas.max_pixels;
    const Sprite* differing = nullptr;
    for (std::size_t i = 1; i < sprites.size(); ++i) {
        const AtlasOptions& own = settings[i]->exports.atlas;
        max_pixels = std::max(max_pixels, own.max_pixels);
        if (differing == nullptr && packing_of(own) != packing_of(options.atlas)) differing = sprites[i];
    }
    if (differing != nullptr) {
        diagnostics.push_back(differing->about(
            warning(Rule::ignored_setting,
                    fmt::format("'{}' and '{}' differ in their atlas settings, so the atlas '{}' takes the project's",
                                sprites[0]->name, differing->name, name),
                    "give all its sprites the same, or use --atlas sprite")));
        options = project.settings().exports;
        max_pixels = std::max(max_pixels, options.atlas.max_pixels);
    }
    options.atlas.max_pixels = max_pixels;
    return options;
}

JobRunner::JobRunner(const Project& project, std::span<SpritePlan> sprites, std::vector<CacheEntry> cached,
                     OutFolder& out, Workers& workers)
    : project_(project), plans_(sprites), sprite_keys_(sprites.size()), out_(out), workers_(workers) {
    cache_.reserve(cached.size());
    for (CacheEntry& entry : cached) cache_.emplace(entry.key, std::move(entry));
    workers.for_each(count_of(sprites), [&](int i) { sprite_keys_[i] = sprites[i].digest(); });
}

std::optional<CacheEntry> JobRunner::reuse(std::uint64_t key) {
    std::unique_lock lock(cache_mutex_);
    auto node = cache_.extract(key);
    lock.unlock();
    if (!node || !out_.holds_outputs_of(node.mapped())) return std::nullopt;
    return std::move(node.mapped());
}

std::uint64_t JobRunner::key_of(const JobPlan& job, const Format& format) const {
    ArchiveWriter keys;
    for (const int sprite : job.sprites) keys(sprite_keys_[sprite]);
    return digest(keys.bytes, digest(job.name, digest(format.name)));
}

std::vector<CacheEntry> JobRunner::run(const Batch& batch) {
    std::vector<CacheEntry> entries;
    std::vector<JobPlan> to_run;
    std::map<int, BatchSprite> members;
    for (const JobPlan& job : batch) {
        std::vector<const Format*> to_write;
        for (const Format* format : job.formats) {
            std::optional<CacheEntry> last = reuse(key_of(job, *format));
            last ? entries.push_back(std::move(*last)) : to_write.push_back(format);
        }
        for (const int sprite : job.sprites) members[sprite].is_needed |= !to_write.empty();
        if (!to_write.empty()) to_run.push_back({job.name, job.sprites, std::move(to_write)});
    }

    std::vector<int> indexes;
    for (const auto& member : members) indexes.push_back(member.first);
    std::atomic<std::int64_t> plain_bytes = 0;
    const FrameSpool spool(most_spooled_in_memory);
    workers_.for_each(count_of(indexes), [&](int i) {
        BatchSprite& member = members.at(indexes[i]);
        SpritePlan plan = std::move(plans_[indexes[i]]);
        const std::uint64_t key = sprite_keys_[indexes[i]];
        std::optional<CacheEntry> last = member.is_needed ? std::nullopt : reuse(key);
        member.entry = last ? std::move(*last) : CacheEntry{.job = plan.name, .key = key};
        member.settings = plan.settings;
        if (!last) member.sprite = try_to_load(std::move(plan), workers_, member.entry.diagnostics);
        if (!member.sprite) return;
        member.entry.frames = member.sprite->frames.count();
        shrink_to_wait(*member.sprite, plain_bytes, spool, workers_);
    });

    std::vector<std::vector<CacheEntry>> made(to_run.size());
    workers_.for_each(count_of(to_run), [&](int j) {
        std::vector<const Sprite*> sprites;
        std::vector<SharedSettings> settings;
        for (const int index : to_run[j].sprites) {
            const BatchSprite& member = members.at(index);
            if (!member.sprite) continue;
            sprites.push_back(&*member.sprite);
            settings.push_back(member.settings);
        }
        if (!sprites.empty()) made[j] = run_job(to_run[j], std::move(sprites), settings);
    });
    for (auto& member : members) entries.push_back(std::move(member.second.entry));
    for (std::vector<CacheEntry>& each : made) append(entries, std::move(each));
    // Whichever were reused, the diagnostics come in one order.
    std::ranges::stable_sort(entries, {}, [](const CacheEntry& entry) { return std::tie(entry.job, entry.format); });
    return entries;
}

std::vector<CacheEntry> JobRunner::run_job(const JobPlan& plan, std::vector<const Sprite*> sprites,
                                           std::span<const SharedSettings> settings) const {
    Diagnostics of_settings;
    ExportOptions options = export_options_for(project_, plan.name, sprites, settings, of_settings);
    Job job(plan.name, std::move(sprites), std::move(options), workers_);
    const std::string& art_file = job.sprite().origin.file;
    std::vector<CacheEntry> entries;
    for (const Format* format : plan.formats) {
        CacheEntry& entry = entries.emplace_back(
            CacheEntry{.format = std::string(format->name),
                       .job = plan.name,
                       .key = key_of(plan, *format),
                       .diagnostics = format->scope == Scope::atlas ? of_settings : Diagnostics()});
        attempt(entry.diagnostics, art_file, [&] {
            if (format == &flash_count) {
                entry.flash = {job.sprite().name, art_file, budget_bytes(job, project_.settings().to)};
                return;
            }
            Exported exported;
            run_format(*format, job, exported);
            const DeviceOptions& device = job.options.device;
            if (format->for_device && format->can_hold.compressed && device.compress &&
                layout_info(device.layout).compresses)
                entry.compressed = {flash_bytes(job.sprite(), job.device()), saved_bytes(job.device())};
            entry.parts = std::move(exported.parts);
            store(std::move(exported), art_file, entry);
        });
    }
    return entries;
}

void JobRunner::store(Exported exported, const std::string& art_file, CacheEntry& entry) const {
    entry.art_file = art_file;
    entry.claims = std::move(exported.claims);
    for (ExportedFile& file : exported.files) {
        const Bytes held = std::move(file.bytes);
        const ByteSource bytes = file.source ? std::move(file.source) : source_of(held);
        attempt(exported.diagnostics, art_file, [&] { entry.outputs.push_back(out_.add(file.name, bytes)); });
    }
    append(entry.diagnostics, std::move(exported.diagnostics));
}

std::vector<CacheEntry> JobRunner::keep_other_jobs(std::span<const CacheEntry> entries) {
    std::set<std::pair<std::string_view, std::string_view>> redone;
    std::unordered_set<std::string_view> paths;
    for (const CacheEntry& entry : entries) {
        redone.emplace(entry.format, entry.job);
        for (const Output& output : entry.outputs) paths.insert(output.path);
    }
    const auto is_rewritten = [&](const Output& output) { return paths.contains(output.path); };
    out_.keep_outputs([&](const OwnedFiles& owned) { return !redone.contains({owned.format, owned.job}); });

    std::vector<CacheEntry> kept;
    for (const auto& [key, entry] : cache_) {
        if (!redone.contains({entry.format, entry.job}) && std::ranges::none_of(entry.outputs, is_rewritten))
            kept.push_back(entry);
    }
    std::ranges::sort(kept, {}, &CacheEntry::key);
    return kept;
}

CacheEntry JobRunner::gather(const Format& format, std::span<CacheEntry> entries) {
    std::vector<NamedBytes*> parts;
    std::uint64_t sum = 0;
    for (CacheEntry& entry : entries) {
        if (entry.format != format.name) continue;
        sum += entry.key;
        for (NamedBytes& part : entry.parts) parts.push_back(&part);
    }
    const std::uint64_t key = digest(format.name, digest_of(sum, project_.settings().digest));
    if (std::optional<CacheEntry> last = reuse(key)) return std::move(*last);

    // The parts may be most of the build's memory, so they are moved there and back.
    std::ranges::stable_sort(parts, {}, &NamedBytes::name);
    std::vector<NamedBytes> lent;
    for (NamedBytes* part : parts) lent.push_back(std::move(*part));
    Exported exported;
    format.gather(lent, project_.settings().exports.project_name, exported);
    CacheEntry shared{.format = std::string(format.name), .key = key};
    store(std::move(exported), fmt::format("--to {}", format.name), shared);
    for (std::size_t i = 0; i < parts.size(); ++i) *parts[i] = std::move(lent[i]);
    return shared;
}

}  // namespace celmill
