#pragma once

#include <span>
#include <vector>

#include "celmill/project/building/out_folder.h"

namespace celmill {

/// Loads sources and writes their sprites in some formats, unless the last build already did.
class Maker {
public:
    /// Borrows all that it is given.
    Maker(const Project& project, std::span<const Format* const> formats, OutFolder& out, Workers& workers);

    /// The sets of sources that must be made together, because they share an atlas.
    std::vector<std::vector<const Source*>> units_of(std::span<const Source> sources) const;

    /// Thread-safe.
    std::vector<Record> make(std::span<const Source* const> unit) const;

    /// The files that all sprites share.
    Record gather(std::span<const Record> records) const;

private:
    struct Placed {
        Sprite sprite;
        std::string folder;
    };

    std::vector<Record> make_apart(const Source& run, Record record) const;
    Record make_afresh(std::span<const Source* const> unit, std::uint64_t key) const;
    std::vector<Placed> load_all(std::span<const Source* const> sources, Record& record) const;
    void write_all(std::span<const Placed> sprites, Record& record) const;
    ExportOptions options_for(const std::string& name, std::span<const Sprite* const> sprites,
                              Diagnostics& diagnostics) const;
    void write_job(Job& job, std::span<const Format* const> formats, Record& record) const;
    void store(Exported exported, const std::string& art_file, Record& record) const;
    Grouping grouping_for(const Format& format) const;

    const Project& project_;
    std::span<const Format* const> formats_;
    OutFolder& out_;
    Workers& workers_;
    std::uint64_t settings_digest_;
    Grouping widest_ = Grouping::sprite;
};

}  // namespace celmill
