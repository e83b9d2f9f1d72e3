#include "celmill/export/job.h"

#include "celmill/base/path.h"
#include "celmill/image/png.h"

namespace celmill {

const Atlas& Job::atlas(Diagnostics& diagnostics) {
    if (!atlas_) atlas_ = lay_out(sprites, options.atlas, diagnostics, workers);
    return *atlas_;
}

std::string Job::page_stem(int page) const {
    return atlas_ && atlas_->pages.size() > 1 ? file_stem(name) + "." + std::to_string(page) : file_stem(name);
}

const Atlas& Job::add_pages(std::string_view folder, Exported& exported) {
    const Atlas& laid_out = atlas(exported.diagnostics);
    if (pages_.empty()) {
        std::vector<Bytes> pages(laid_out.pages.size());
        workers.for_each(count_of(pages), [&](int page) {
            pages[page] = encode_png(paint_page(laid_out, page, sprites, options.atlas));
        });
        pages_ = std::move(pages);
    }
    for (int page = 0; page < count_of(pages_); ++page) exported.add(join_path(folder, page_file(page)), pages_[page]);
    return laid_out;
}

}  // namespace celmill
