#include "celmill/project/building/make.h"

#include <map>

#include <fmt/core.h>

#include "celmill/base/text.h"
#include "celmill/device/device_sprite.h"

namespace celmill {
namespace {

std::uint64_t inputs_digest(std::span<const Source* const> sources, std::uint64_t sum) {
    for (const Source* source : sources) {
        sum = digest(source->folder, digest(source->name, sum));
        for (const ArtFile* file : source->files()) sum = digest(*file, sum);
        for (const Picture& picture : source->pictures) sum += picture.keeps_hint ? 1 : 0;
        if (!source->neighbourhood) continue;
        sum = digest(source->neighbourhood->folder_name, sum);
        for (const Size cell : source->neighbourhood->named_cells) sum = digest(to_text(cell), sum);
    }
    return sum;
}

std::uint64_t neighbours_digest(std::span<const Source* const> sources) {
    std::uint64_t sum = 0;
    for (const Source* source : sources) {
        for (const ArtFile& file :
             source->neighbourhood ? std::span(source->neighbourhood->sheets) : std::span<const ArtFile>())
            sum = digest(file, sum);
    }
    return sum | 1;
}

template <class T>
void move_onto(std::vector<T>& to, std::vector<T>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

std::vector<const Source*> pointers_to(std::span<const Source> sources) {
    std::vector<const Source*> pointers;
    for (const Source& source : sources) pointers.push_back(&source);
    return pointers;
}

}  // namespace

Maker::Maker(const Project& project, std::span<const Format* const> formats, OutFolder& out, Workers& workers)
    : project_(project), formats_(formats), out_(out), workers_(workers), settings_digest_(project.digest()) {
    for (const Format* format : formats) widest_ = std::max(widest_, grouping_for(*format));
}

Grouping Maker::grouping_for(const Format& format) const {
    return format.scope == Scope::atlas ? project_.settings().grouping
           : format.scope == Scope::all ? Grouping::all
                                        : Grouping::sprite;
}

std::vector<std::vector<const Source*>> Maker::units_of(std::span<const Source> sources) const {
    std::vector<std::vector<const Source*>> units;
    std::map<std::string, std::size_t> unit_of_folder;
    for (const Source& source : sources) {
        std::size_t unit = units.size();
        if (widest_ != Grouping::sprite)
            unit = unit_of_folder.try_emplace(widest_ == Grouping::all ? "" : source.folder, unit).first->second;
        if (unit == units.size()) units.emplace_back();
        units[unit].push_back(&source);
    }
    return units;
}

std::vector<Record> Maker::make(std::span<const Source* const> unit) const {
    const std::uint64_t key = inputs_digest(unit, settings_digest_);
    const std::uint64_t neighbours = neighbours_digest(unit);
    std::optional<Record> record = out_.reuse(key, neighbours);
    if (!record) {
        record = make_afresh(unit, key);
        if (record->neighbours != 0) record->neighbours = neighbours;
    }
    if (record->apart) return make_apart(*unit[0], std::move(*record));
    std::vector<Record> records;
    records.push_back(std::move(*record));
    return records;
}

Record Maker::make_afresh(std::span<const Source* const> unit, std::uint64_t key) const {
    Record record{.key = key};
    write_all(load_all(unit, record), record);
    return record;
}

std::vector<Record> Maker::make_apart(const Source& run, Record record) const {
    const std::vector<Source> sources = take_apart(run);
    std::vector<std::vector<Record>> made(sources.size());
    workers_.for_each(count_of(sources), [&](int i) { made[i] = make(std::array{&sources[i]}); });
    std::vector<Record> records;
    records.push_back(std::move(record));
    for (std::vector<Record>& each : made) move_onto(records, each);
    return records;
}

std::vector<Maker::Placed> Maker::load_all(std::span<const Source* const> sources, Record& record) const {
    std::vector<Loading> loadings(sources.size(), {.workers = &workers_});
    std::vector<Loaded> loaded(sources.size());
    workers_.for_each(count_of(sources), [&](int i) { loaded[i] = load_source(project_, *sources[i], loadings[i]); });
    std::vector<Placed> sprites;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        append(record.diagnostics, std::move(loadings[i].diagnostics));
        if (loadings[i].asked_neighbours) record.neighbours = 1;
        for (Sprite& sprite : loaded[i].sprites) sprites.push_back({std::move(sprite), sources[i]->folder});
        if (!loaded[i].apart) continue;
        record.apart = widest_ == Grouping::sprite;
        if (record.apart) continue;
        const std::vector<Source> apart = take_apart(*sources[i]);
        std::vector<Placed> more = load_all(pointers_to(apart), record);
        move_onto(sprites, more);
    }
    std::ranges::stable_sort(sprites, {},
                             [](const Placed& placed) -> const std::string& { return placed.sprite.name; });
    return sprites;
}

void Maker::write_all(std::span<const Placed> sprites, Record& record) const {
    struct Work {
        std::vector<const Sprite*> sprites;
        std::vector<const Format*> formats;
        std::string name;
    };
    std::vector<Work> works;
    for (const Grouping grouping : {Grouping::all, Grouping::folder, Grouping::sprite}) {
        std::vector<const Format*> formats;
        std::ranges::copy_if(formats_, std::back_inserter(formats),
                             [&](const Format* format) { return grouping_for(*format) == grouping; });
        std::map<std::string, std::size_t> work_of;
        for (const auto& [sprite, folder] : formats.empty() ? std::span<const Placed>() : sprites) {
            const bool is_shared = grouping == Grouping::all || (grouping == Grouping::folder && folder.empty());
            const std::string& name = is_shared                      ? project_.settings().exports.project_name
                                      : grouping == Grouping::folder ? folder
                                                                     : sprite.name;
            const std::size_t index =
                grouping == Grouping::sprite ? works.size() : work_of.try_emplace(name, works.size()).first->second;
            if (index == works.size()) works.push_back({{}, formats, name});
            works[index].sprites.push_back(&sprite);
        }
    }
    std::vector<Record> made(works.size());
    workers_.for_each(count_of(works), [&](int i) {
        Job job(works[i].name, works[i].sprites, options_for(works[i].name, works[i].sprites, made[i].diagnostics),
                workers_);
        write_job(job, works[i].formats, made[i]);
    });
    for (Record& each : made) {
        move_onto(record.claims, each.claims);
        move_onto(record.outputs, each.outputs);
        move_onto(record.parts, each.parts);
        move_onto(record.diagnostics, each.diagnostics);
    }
    for (const Placed& placed : sprites) {
        record.sprites.push_back({placed.sprite.name, placed.sprite.origin.file});
        record.frames += placed.sprite.frames.count();
        if (!project_.settings().qa.budget) continue;
        attempt(record.diagnostics, placed.sprite.origin.file, [&] {
            record.flash.push_back(
                flash_use(placed.sprite, project_.settings_for(placed.sprite).exports.device, workers_));
        });
    }
}

ExportOptions Maker::options_for(const std::string& name, std::span<const Sprite* const> sprites,
                                 Diagnostics& diagnostics) const {
    ExportOptions options = project_.settings_for(*sprites[0]).exports;
    for (const Sprite* sprite : sprites.subspan(1)) {
        if (project_.settings_for(*sprite).exports.atlas == options.atlas) continue;
        diagnostics.push_back(sprite->about(
            warning(Rule::ignored_setting,
                    fmt::format("'{}' and '{}' differ in their atlas settings, so the atlas '{}' takes the project's",
                                sprites[0]->name, sprite->name, name),
                    "give all its sprites the same, or use --atlas sprite")));
        return project_.settings().exports;
    }
    return options;
}

void Maker::write_job(Job& job, std::span<const Format* const> formats, Record& record) const {
    const std::string& art_file = job.sprite().origin.file;
    for (const Format* format : formats) {
        Exported exported;
        Diagnostics failure;
        if (!attempt(failure, art_file, [&] { run_format(*format, job, exported); }))
            exported = {.diagnostics = std::move(failure)};
        for (NamedBytes& part : exported.parts) record.parts.push_back({std::string(format->name), std::move(part)});
        store(std::move(exported), art_file, record);
    }
}

void Maker::store(Exported exported, const std::string& art_file, Record& record) const {
    for (std::string& claim : exported.claims) record.claims.push_back({std::move(claim), art_file});
    for (const NamedBytes& file : exported.files) {
        attempt(exported.diagnostics, art_file,
                [&] { record.outputs.push_back(out_.add(file.name, file.bytes, art_file)); });
    }
    for (Diagnostic& diagnostic : exported.diagnostics) {
        if (diagnostic.file.empty()) diagnostic.file = art_file;
    }
    move_onto(record.diagnostics, exported.diagnostics);
}

Record Maker::gather(std::span<const Record> records) const {
    std::uint64_t key = digest("shared", settings_digest_);
    for (const Record& record : records) key = digest(std::to_string(record.key ^ record.neighbours), key);
    if (std::optional<Record> last = out_.reuse(key, 0)) return std::move(*last);
    Record shared{.key = key};
    for (const Format* format : formats_) {
        if (format->gather == nullptr) continue;
        std::vector<NamedBytes> parts;
        for (const Record& record : records) {
            for (const Part& part : record.parts) {
                if (part.format == format->name) parts.push_back(part.content);
            }
        }
        std::ranges::sort(parts, {}, &NamedBytes::name);
        Exported exported;
        format->gather(parts, project_.settings().exports.project_name, exported);
        store(std::move(exported), fmt::format("--to {}", format->name), shared);
    }
    return shared;
}

}  // namespace celmill
