#include "celmill/pipeline/make.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/device/device_sprite.h"
#include "celmill/pipeline/art.h"

namespace celmill {
namespace {

/// Without the settings that change no page.
AtlasOptions packing_of(AtlasOptions options) {
    const AtlasOptions defaults;
    options.max_pixels = defaults.max_pixels;
    if (!options.trim) options.trim_alpha = defaults.trim_alpha;
    if (options.pack != Packing::grid) options.columns = defaults.columns;
    return options;
}

}  // namespace

constexpr Format flash_count{.name = "flash"};

ExportOptions export_options_for(const Project& project, const std::string& name,
                                 std::span<const Sprite* const> sprites, Diagnostics& diagnostics) {
    ExportOptions options = project.settings_for(*sprites[0]).exports;
    // The limit is for one file, so a shared atlas takes the highest.
    std::int64_t max_pixels = options.atlas.max_pixels;
    const Sprite* differing = nullptr;
    for (const Sprite* sprite : sprites.subspan(1)) {
        const AtlasOptions own = project.settings_for(*sprite).exports.atlas;
        max_pixels = std::max(max_pixels, own.max_pixels);
        if (differing == nullptr && packing_of(own) != packing_of(options.atlas)) differing = sprite;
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

Maker::Maker(const Project& project, std::span<SpritePlan> sprites, OutFolder& out, Workers& workers)
    : project_(project), plans_(sprites), sprite_keys_(sprites.size()), out_(out), workers_(workers) {
    workers.for_each(count_of(sprites), [&](int i) {
        sprite_keys_[i] = digest_of(sprites[i].digest(), project.digest_for(sprites[i].name));
    });
}

std::uint64_t Maker::key_of(const JobPlan& job, const Format& format) const {
    ArchiveWriter keys;
    for (const int sprite : job.sprites) keys(sprite_keys_[sprite]);
    return digest(keys.bytes, digest(job.name, digest(format.name)));
}

std::vector<Record> Maker::make(const Batch& batch) const {
    std::vector<Record> records;
    std::vector<JobPlan> to_run;
    std::map<int, bool> is_needed;
    for (const JobPlan& job : batch) {
        std::vector<const Format*> to_write;
        for (const Format* format : job.formats) {
            std::optional<Record> last = out_.reuse(key_of(job, *format));
            last ? records.push_back(std::move(*last)) : to_write.push_back(format);
        }
        for (const int sprite : job.sprites) is_needed[sprite] |= !to_write.empty();
        if (!to_write.empty()) to_run.push_back({job.name, job.sprites, std::move(to_write)});
    }

    const std::vector<std::pair<int, bool>> members(is_needed.begin(), is_needed.end());
    std::vector<std::optional<Sprite>> sprites(members.size());
    std::vector<Record> of_reading(members.size());
    workers_.for_each(count_of(members), [&](int i) {
        SpritePlan plan = std::move(plans_[members[i].first]);
        const std::uint64_t key = sprite_keys_[members[i].first];
        std::optional<Record> last = members[i].second ? std::nullopt : out_.reuse(key);
        of_reading[i] = last ? std::move(*last) : Record{.job = plan.name, .key = key};
        if (!last) sprites[i] = try_to_load(std::move(plan), workers_, of_reading[i].diagnostics);
        if (sprites[i]) of_reading[i].frames = sprites[i]->frames.count();
    });

    std::vector<std::vector<Record>> made(to_run.size());
    workers_.for_each(count_of(to_run), [&](int j) {
        std::vector<const Sprite*> loaded;
        for (const int index : to_run[j].sprites) {
            const auto member = std::ranges::lower_bound(members, index, {}, &std::pair<int, bool>::first);
            if (const std::optional<Sprite>& sprite = sprites[member - members.begin()]) loaded.push_back(&*sprite);
        }
        if (!loaded.empty()) made[j] = run_job(to_run[j], std::move(loaded));
    });
    append(records, std::move(of_reading));
    for (std::vector<Record>& each : made) append(records, std::move(each));
    // Whichever were reused, the diagnostics come in one order.
    std::ranges::stable_sort(records, {}, [](const Record& record) { return std::tie(record.job, record.format); });
    return records;
}

std::vector<Record> Maker::run_job(const JobPlan& plan, std::vector<const Sprite*> sprites) const {
    Diagnostics of_settings;
    ExportOptions options = export_options_for(project_, plan.name, sprites, of_settings);
    Job job(plan.name, std::move(sprites), std::move(options), workers_);
    const std::string& art_file = job.sprite().origin.file;
    std::vector<Record> records;
    for (const Format* format : plan.formats) {
        Record& record =
            records.emplace_back(Record{.format = std::string(format->name),
                                        .job = plan.name,
                                        .key = key_of(plan, *format),
                                        .diagnostics = format->scope == Scope::atlas ? of_settings : Diagnostics()});
        attempt(record.diagnostics, art_file, [&] {
            if (format == &flash_count) {
                record.flash = {job.sprite().name, art_file,
                                all_hold_compressed(project_.settings().to)
                                    ? flash_bytes(job.sprite(), job.device())
                                    : plain_flash_bytes(job.sprite(), job.plain_device())};
                return;
            }
            Exported exported;
            run_format(*format, job, exported);
            const DeviceOptions& device = job.options.device;
            if (format->for_device && format->can_hold.compressed && device.compress &&
                layout_info(device.layout).compresses)
                record.compressed = {flash_bytes(job.sprite(), job.device()), saved_bytes(job.device())};
            record.parts = std::move(exported.parts);
            store(std::move(exported), art_file, record);
        });
    }
    return records;
}

void Maker::store(Exported exported, const std::string& art_file, Record& record) const {
    record.art_file = art_file;
    record.claims = std::move(exported.claims);
    for (ExportedFile& file : exported.files) {
        const Bytes held = std::move(file.bytes);
        const ByteSource bytes = file.source ? std::move(file.source) : source_of(held);
        attempt(exported.diagnostics, art_file, [&] { record.outputs.push_back(out_.add(file.name, bytes)); });
    }
    append(record.diagnostics, std::move(exported.diagnostics));
}

Record Maker::gather(const Format& format, std::span<Record> records) const {
    std::vector<NamedBytes*> parts;
    std::uint64_t sum = 0;
    for (Record& record : records) {
        if (record.format != format.name) continue;
        sum += record.key;
        for (NamedBytes& part : record.parts) parts.push_back(&part);
    }
    const std::uint64_t key = digest(format.name, digest_of(sum, project_.digest_for({})));
    if (std::optional<Record> last = out_.reuse(key)) return std::move(*last);

    // The parts may be most of the build's memory, so they are lent and not copied.
    std::ranges::stable_sort(parts, {}, &NamedBytes::name);
    std::vector<NamedBytes> lent;
    for (NamedBytes* part : parts) lent.push_back(std::move(*part));
    Exported exported;
    format.gather(lent, project_.settings().exports.project_name, exported);
    Record shared{.format = std::string(format.name), .key = key};
    store(std::move(exported), fmt::format("--to {}", format.name), shared);
    for (std::size_t i = 0; i < parts.size(); ++i) *parts[i] = std::move(lent[i]);
    return shared;
}

}  // namespace celmill
