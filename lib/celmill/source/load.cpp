#include "celmill/source/load.h"

#include "celmill/source/load_described.h"
#include "celmill/source/load_picture.h"
#include "celmill/source/load_series.h"

namespace celmill {

Loaded load(const Source& source, Loading& loading) {
    Loaded loaded;
    attempt(loading.diagnostics, source.path(), [&] {
        if (source.description) {
            loaded.sprites = load_described(source, loading);
        } else if (source.pictures.size() == 1 && !source.text) {
            loaded.sprites.push_back(load_picture(source, loading));
        } else {
            loaded = load_series(source, loading);
        }
    });
    for (Sprite& sprite : loaded.sprites) {
        for (const Picture& picture : source.pictures) {
            sprite.origin.passed_over.insert(sprite.origin.passed_over.end(), picture.passed_over.begin(),
                                             picture.passed_over.end());
        }
    }
    // So that a sprite's own "allow" reaches what was said before it had a name.
    for (Diagnostic& diagnostic : loading.diagnostics) {
        if (diagnostic.sprite.empty())
            diagnostic.sprite = loaded.sprites.size() == 1 ? loaded.sprites[0].name : source.name;
    }
    return loaded;
}

}  // namespace celmill
