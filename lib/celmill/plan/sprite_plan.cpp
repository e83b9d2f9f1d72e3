#include "celmill/plan/sprite_plan.h"

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/image/transform.h"
#include "celmill/import/importers.h"

namespace celmill {

PictureFile::PictureFile(const FileSystem& files, ArtFile file, OpenOptions options)
    : files_(&files), file_(std::move(file)), options_(std::move(options)) {}

PictureFile::PictureFile(ArtFile file, Frame pixels)
    : file_(std::move(file)),
      opened_(std::make_shared<const OpenedPicture>(OpenedPicture{.clip = {.size = pixels.pixels.size()}})),
      first_(std::move(pixels)) {}

std::shared_ptr<const OpenedPicture> PictureFile::read() const {
    constexpr std::int64_t large_file = 16 << 20;
    return blaming(file_.path, [&] {
        const bool is_large = file_.stamp.size > large_file;
        if (is_large)
            check_worth_reading(files_->read_start(file_.path, header_bytes), file_.stamp.size, options_.max_pixels);
        FileBytes bytes = is_large ? FileBytes(*files_, file_.path) : FileBytes(files_->read(file_.path));
        return std::make_shared<const OpenedPicture>(open_picture(std::move(bytes), options_));
    });
}

Rect PictureFile::region_in(Size size) const {
    const Rect region = options_.region.value_or(Rect::at({}, size));
    if (Rect::at({}, size).contains(region)) return region;
    fail_at(file_.path, Rule::bad_grid,
            fmt::format("the region {} lies outside the picture, which is {}", to_text(region), to_text(size)),
            fmt::format("--region is X,Y,W,H, with X + W up to {} and Y + H up to {}", size.w, size.h));
}

Frame PictureFile::decode(const OpenedPicture& picture, int index) const {
    return blaming(file_.path, [&] {
        if (index >= picture.clip.count) fail_changed(file_.path);
        // Huge pictures are decoded one at a time in the whole process, to bound its memory.
        static std::mutex huge_decode;
        std::unique_lock turn(huge_decode, std::defer_lock);
        if (picture.clip.size.area() > limits::huge_pixels) turn.lock();
        Image image = picture.clip.decode(index);
        if (options_.region) image = Image::copy_of(ImageView(image).part(region_in(picture.clip.size)));
        if (options_.key_color) clear_colour(image, *options_.key_color);
        if (options_.premultiplied) unpremultiply(image);
        return Frame::of(std::move(image));
    });
}

std::shared_ptr<const OpenedPicture> PictureFile::open() {
    const std::scoped_lock lock(mutex_);
    if (!opened_) opened_ = read();
    return opened_;
}

Frame PictureFile::first_frame() {
    const std::shared_ptr<const OpenedPicture> picture = open();
    const std::scoped_lock lock(mutex_);
    if (!first_.owner) first_ = decode(*picture, 0);
    return first_;
}

Frame PictureFile::frame(int index) {
    std::unique_lock lock(mutex_);
    if (index == 0 && first_.owner) return first_;
    const std::shared_ptr<const OpenedPicture> kept = opened_;
    lock.unlock();
    return decode(kept ? *kept : *read(), index);
}

PictureHeader PictureFile::header() {
    const std::shared_ptr<const OpenedPicture> picture = open();
    return {region_in(picture->clip.size).size(), picture->clip.count, picture->is_document};
}

bool PictureFile::is_open() const {
    const std::scoped_lock lock(mutex_);
    return opened_ != nullptr;
}

bool PictureFile::is_decoded() const {
    const std::scoped_lock lock(mutex_);
    return first_.owner != nullptr;
}

void PictureFile::release() {
    const std::scoped_lock lock(mutex_);
    opened_.reset();
    first_ = {};
}

std::uint64_t SpritePlan::digest(bool with_origin) const {
    ArchiveWriter add;
    if (with_origin) add(origin.file);
    add(name, count, origin.cell_from, text ? text->digest() : 0, cut.index(), settings->digest, engine_digest);
    if (const auto* joined = std::get_if<JoinedParts>(&cut)) {
        for (const SpritePlan& part : joined->parts) add(part.digest(with_origin));
    }
    for (const ArtFile& linked : linked_texts) add(linked.digest());
    for (const PlannedPicture& picture : pictures) add(picture.file->file().digest());
    for (const PlannedCompanion& companion : companions) {
        for (const PlannedPicture& picture : companion.pictures) add(picture.file ? picture.file->file().digest() : 0);
    }
    if (const auto* whole = std::get_if<WholePictures>(&cut)) add(whole->sizes_may_differ);
    if (const auto* sheet = std::get_if<GridCut>(&cut)) add(sheet->grid);
    if (const auto* atlas = std::get_if<RegionCut>(&cut)) {
        for (const Region& region : atlas->regions) add(region.page, region.rect);
    }
    return celmill::digest(add.bytes);
}

}  // namespace celmill
