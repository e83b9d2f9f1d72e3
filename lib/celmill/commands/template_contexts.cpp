#include "celmill/commands/template_contexts.h"

#include <deque>

#include "celmill/base/json.h"
#include "celmill/export/templates/context.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/jobs.h"

namespace celmill {

std::string template_contexts(const Project& project, Diagnostics& diagnostics) {
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    append(diagnostics, std::move(art.diagnostics));
    const Format any_template{.name = "a template", .scope = Scope::atlas};
    const auto all_names = [](std::string_view /*name*/) { return true; };
    std::string text;
    for (const Batch& batch : plan_jobs(art.sprites, std::array{&any_template}, project.settings())) {
        std::deque<Sprite> loaded;
        std::vector<const Sprite*> sprites;
        std::vector<SharedSettings> settings;
        for (const int index : batch[0].sprites) {
            SharedSettings own = art.sprites[index].settings;
            std::optional<Sprite> sprite = try_to_load(std::move(art.sprites[index]), workers, diagnostics);
            if (!sprite) continue;
            sprites.push_back(&loaded.emplace_back(std::move(*sprite)));
            settings.push_back(std::move(own));
        }
        if (sprites.empty()) continue;
        Job job(batch[0].name, sprites, export_options_for(project, batch[0].name, sprites, settings, diagnostics),
                workers);
        attempt(diagnostics, job.sprite().origin.file, [&] {
            for (const Scale scale : job.options.atlas.variants)
                text +=
                    to_text(TemplateContext(job.variant(scale), any_template.name, all_names, diagnostics).for_page(0));
        });
    }
    project.filter_diagnostics(diagnostics);
    return text;
}

}  // namespace celmill
