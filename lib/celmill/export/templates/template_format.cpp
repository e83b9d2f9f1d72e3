#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/export/engine.h"
#include "celmill/export/templates/context.h"
#include "celmill/export/templates/template.h"
#include "celmill/export/writers.h"

namespace celmill {
namespace {

void claim_template_names(std::span<const Template> templates, const Job& job, Exported& exported) {
    const auto uses = [&](std::string_view name) {
        return std::ranges::any_of(templates, [&](const Template& each) { return each.uses(name); });
    };
    const std::string& folder = templates[0].folder();
    const bool has_ids = uses("id") || uses("upper_id") || uses("sprite_id");
    const bool has_keys = uses("key") || uses("prefix");
    if (uses("frame_key")) check_frame_keys(job);
    for (const Sprite* sprite : job.sprites) {
        if (has_ids) exported.claims.push_back(fmt::format("the {} sprite id {}", folder, template_id(*sprite)));
        for (const Animation& animation : sprite->animations) {
            if (has_keys) claim_animation_key(*sprite, animation, folder, exported);
            if (has_ids)
                exported.claims.push_back(
                    fmt::format("the {} animation id {}", folder, template_id(*sprite, animation)));
        }
    }
}

void write_templates(std::span<const Template> templates, Job& job, Exported& exported) {
    const std::string& folder = templates[0].folder();
    const int pages = count_of(job.atlas(exported.diagnostics).pages);
    for (const Template& each : templates) {
        TemplateContext context(
            job, folder, [&](std::string_view name) { return each.uses(name); }, exported.diagnostics);
        TemplateBudget budget;
        const bool is_for_a_page = each.uses("this_page") || each.uses("on_this_page");
        for (int page = 0; page < (is_for_a_page ? pages : 1); ++page) {
            exported.add(
                fmt::format("{}/{}.{}", folder, is_for_a_page ? job.page_stem(page) : job.stem(), each.ending()),
                each.render(context.for_page(page), budget));
        }
        if (each.needs_runtime()) exported.parts.push_back({folder, {}});
    }
    claim_template_names(templates, job, exported);
    job.add_pages(folder, exported);
}

/// The name and the text of each file of templates/.
auto built_in_templates() {
    return std::array{std::pair{"love.lua.mustache", embedded::love_lua_mustache},
                      std::pair{"css.css.mustache", embedded::css_css_mustache},
                      std::pair{"sparrow.xml.mustache", embedded::sparrow_xml_mustache},
                      std::pair{"c-rects.h.mustache", embedded::c_rects_h_mustache}};
}

std::size_t built_in_index(std::string_view name) {
    std::vector<std::string> names;
    for (const auto& [file, text] : built_in_templates()) names.emplace_back(split(file, '.')[0]);
    return find_choice(name, names);
}

}  // namespace

TemplateFormat::TemplateFormat(std::vector<Template> templates)
    : templates_(std::move(templates)),
      name_("the template " + templates_[0].folder()),
      format_{.name = name_,
              .scope = Scope::atlas,
              .gather = std::ranges::any_of(templates_, &Template::needs_runtime) ? gather_runtime : nullptr,
              .templates = this} {}

void TemplateFormat::write(Job& job, Exported& exported) const {
    write_templates(templates_, job, exported);
}

std::string_view built_in_template(std::string_view name) {
    return built_in_templates()[built_in_index(name)].second;
}

void write_built_in_template(std::string_view name, Job& job, Exported& exported) {
    static const std::vector<Template> parsed = [] {
        std::vector<Template> all;
        for (const auto& [file, text] : built_in_templates()) all.emplace_back(file, text);
        return all;
    }();
    write_templates({&parsed[built_in_index(name)], 1}, job, exported);
}

void gather_runtime(std::span<const NamedBytes> parts, std::string_view /*project_name*/, Exported& exported) {
    if (!parts.empty()) exported.add(parts[0].name + "/celmill.h", Bytes(embedded::celmill_h));
}

}  // namespace celmill
