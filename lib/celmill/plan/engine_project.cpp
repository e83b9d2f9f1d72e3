// Finds the Godot and Unity projects that the art lies in, and reads their data through the cache.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/plan/plan_engine.h"

namespace celmill {
namespace {

struct EngineRow {
    const engine::Reader* reader;
    std::string_view marker;      ///< the file or folder by which a project's root is known
    std::string_view beside;      ///< what must be there as well
    std::string_view extensions;  ///< of the engine's own files, which are never art
};

const std::array engine_rows{
    EngineRow{&engine::godot_reader, "project.godot", "project.godot",
              " escn gd gdshader godot import res scn shader tres tscn uid "},
    EngineRow{&engine::unity_reader, "ProjectSettings", "Assets",
              " anim asset controller cs mat meta prefab shader unity "},
};

struct EngineRoot {
    Path path;
    const EngineRow* row;
};

const EngineRow* engine_rooted_at(const FileSystem& files, const Path& folder) {
    const auto found = std::ranges::find_if(engine_rows, [&](const EngineRow& row) {
        return files.exists(folder / row.marker) && files.exists(folder / row.beside);
    });
    return found == engine_rows.end() ? nullptr : &*found;
}

/// The nearest project around the folder. Its root is spelled from the folder's own path, unless a link is in the way.
std::optional<EngineRoot> root_around(const FileSystem& files, const Path& folder) {
    Path spelled = folder.empty() ? "." : folder;
    for (Path place = files.canonical(spelled);; place = place.parent_path()) {
        if (const EngineRow* row = engine_rooted_at(files, place))
            return EngineRoot{files.canonical(spelled) == place ? spelled : place, row};
        if (!place.has_relative_path()) return std::nullopt;
        spelled = normal_path(spelled / "..");
    }
}

/// The projects that the folders lie in, each once. Takes their engines' own files out of the folders.
std::vector<EngineRoot> take_engine_roots(const FileSystem& files, std::vector<ArtFolder>& folders) {
    std::map<Path, EngineRoot> by_place;
    std::map<Path, const EngineRow*> engine_of;
    for (ArtFolder& folder : folders) {
        std::optional<EngineRoot> root;
        if (folder.name.empty()) {
            root = root_around(files, folder.path);
        } else if (const EngineRow* row = engine_rooted_at(files, folder.path)) {
            root = {folder.path, row};
        }
        if (root) by_place.try_emplace(files.canonical(root->path), *root);
        // A folder is listed after the one that holds it.
        const EngineRow* row = root                  ? root->row
                               : folder.name.empty() ? nullptr
                                                     : engine_of[normal_path(folder.path / "..")];
        engine_of[folder.path] = row;
        if (row == nullptr) continue;
        std::erase_if(folder.files, [&](const ArtFile& file) {
            const bool is_default_icon = root && file.name == "icon.svg";
            return !file.requested &&
                   (is_default_icon || row->extensions.find(" " + file.extension + " ") != std::string_view::npos);
        });
    }
    std::vector<EngineRoot> roots;
    for (auto& [place, root] : by_place) roots.push_back(std::move(root));
    return roots;
}

struct DataFile {
    ArtFile file;
    std::string path;  ///< below the root
};

/// Sorted by path. A project within the project has its own data.
std::vector<DataFile> list_data_files(const EngineRoot& root, bool is_cached, Inputs& inputs, Workers& workers,
                                      Diagnostics& faults) {
    inputs.look_at(below(root.path, root.row->marker));
    const Listing listing{.skips_what_engines_ignore = true, .only = root.row->reader->is_data};
    std::vector<ArtFolder> folders = list_files({&root.path, 1}, listing, inputs, workers, faults);
    std::erase_if(faults, [](const Diagnostic& each) { return each.severity == Severity::note; });
    if (is_cached) wait_for_mtime_tick(folders);
    std::vector<DataFile> files;
    std::string inner_project;
    for (ArtFolder& folder : folders) {
        const std::string prefix = folder.name + "/";
        if (!inner_project.empty() && prefix.starts_with(inner_project)) continue;
        if (!folder.name.empty() && engine_rooted_at(inputs.files(), folder.path) != nullptr) {
            inner_project = prefix;
            continue;
        }
        for (ArtFile& file : folder.files) {
            std::string path = name_in(folder.name, file.name);
            files.push_back({std::move(file), std::move(path)});
        }
    }
    std::ranges::sort(files, {}, &DataFile::path);
    return files;
}

/// What the cache keeps of a data file. It keeps a fault too, so that a faulty file is not opened again either.
struct CachedSummary {
    std::optional<Bytes> summary;
    Diagnostics faults;

    static void fields(auto& self, auto& visit) { visit(self.summary, self.faults); }
};

CachedSummary summary_of(const DataFile& data, const engine::Reader& reader, const FileSystem& files,
                         ProbeCache& cache) {
    CachedSummary known;
    // A failure to open the file says nothing of its content, and is not cached.
    Diagnostics unopened;
    attempt(unopened, data.path, [&] {
        known = cache.answer(digest(data.path, data.file.digest()), [&] {
            const std::string text = read_text(files, data.file.path);
            CachedSummary read;
            attempt(read.faults, data.path, [&] { read.summary = reader.summarise(data.path, text); });
            return read;
        });
    });
    for (Diagnostic& fault : unopened) fault.file = data.path;
    append(known.faults, std::move(unopened));
    return known;
}

EngineProject read_engine_project(const EngineRoot& root, Inputs& inputs, ProbeCache& cache, Workers& workers,
                                  Diagnostics& diagnostics) {
    const engine::Reader& reader = *root.row->reader;
    Diagnostics faults;
    std::vector<DataFile> files = list_data_files(root, cache.is_stored(), inputs, workers, faults);
    std::vector<CachedSummary> read(files.size());
    workers.for_each(count_of(files), [&](int i) { read[i] = summary_of(files[i], reader, inputs.files(), cache); });

    Diagnostics below_root;
    std::vector<engine::FileSummary> summaries;
    std::uint64_t question = digest(reader.name);
    for (std::size_t i = 0; i < files.size(); ++i) {
        append(below_root, std::move(read[i].faults));
        if (!read[i].summary) continue;
        question = digest(*read[i].summary, digest(files[i].path, question));
        summaries.push_back({std::move(files[i].path), std::move(*read[i].summary)});
    }
    EngineProject project{root.path};
    const auto link = [&] { return reader.link(summaries); };
    attempt(below_root, root.row->marker,
            [&] { project.data = cache.is_stored() ? cache.answer(question, link) : link(); });
    append(below_root, std::exchange(project.data.diagnostics, {}));
    for (Diagnostic& each : below_root) {
        each.file = (each.file.empty() ? root.path : below(root.path, each.file)).generic_string();
        if (!each.stated_at.empty()) each.stated_at.file = each.file;
    }
    append(faults, std::move(below_root));
    for (Diagnostic& fault : faults) {
        if (fault.severity != Severity::error) continue;
        fault.severity = Severity::warning;
        fault.rule = Rule::partly_read;
        if (fault.hint.empty()) fault.hint = "open it in the engine and save it again";
        fault.hint.insert(0, "its cuts and animations are left out; ");
    }
    append(diagnostics, std::move(faults));
    return project;
}

}  // namespace

std::vector<EngineProject> read_engine_projects(const Project& project, std::vector<ArtFolder>& folders, Inputs& inputs,
                                                ProbeCache& cache, Workers& workers, Diagnostics& diagnostics) {
    if (project.settings().engine == EngineUse::off) return {};
    std::vector<EngineProject> projects;
    for (const EngineRoot& root : take_engine_roots(inputs.files(), folders)) {
        projects.push_back(read_engine_project(root, inputs, cache, workers, diagnostics));
    }
    return projects;
}

}  // namespace celmill
