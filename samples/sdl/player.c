/* Plays a meta pair: "player meta/coin" loads meta/coin.txt and meta/coin.png.
 * "player meta/coin 250 shot.bmp" saves what shows at 250 ms instead. */
#include <SDL.h>
#include <stdio.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

enum { ZOOM = 8 };

typedef struct {
    int w, h, count, fps; /* w is the whole strip's */
    SDL_Surface* pixels;
} Strip;

static SDL_bool load(const char* stem, Strip* strip) {
    char path[1024];
    SDL_snprintf(path, sizeof path, "%s.txt", stem);
    char* line = SDL_LoadFile(path, NULL);
    const int fields = line ? SDL_sscanf(line, "%d %d %d %d", &strip->w, &strip->h, &strip->count, &strip->fps) : 0;
    SDL_free(line);
    if (fields != 4 || strip->count < 1) return SDL_FALSE;

    int w, h;
    SDL_snprintf(path, sizeof path, "%s.png", stem);
    void* rgba = stbi_load(path, &w, &h, NULL, 4);
    strip->pixels = rgba ? SDL_CreateRGBSurfaceWithFormatFrom(rgba, w, h, 32, w * 4, SDL_PIXELFORMAT_RGBA32) : NULL;
    return strip->pixels != NULL;
}

static void draw(const Strip* strip, Uint64 ms, SDL_Surface* screen) {
    const int frame_w = strip->w / strip->count;
    const SDL_Rect frame = {(int)(ms * strip->fps / 1000 % strip->count) * frame_w, 0, frame_w, strip->h};
    SDL_FillRect(screen, NULL, SDL_MapRGB(screen->format, 32, 32, 48));
    SDL_BlitScaled(strip->pixels, &frame, screen, NULL);
}

int main(int argc, char** argv) {
    Strip strip;
    if (argc < 2 || !load(argv[1], &strip)) {
        fprintf(stderr,
                "Usage: player STEM [MS SHOT.bmp], with STEM.txt and STEM.png from 'celmill build --to meta'\n");
        return 2;
    }
    SDL_Window* window = SDL_CreateWindow(argv[1], SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          strip.w / strip.count * ZOOM, strip.h * ZOOM, 0);
    SDL_Surface* screen = window ? SDL_GetWindowSurface(window) : NULL;
    if (!screen) {
        fprintf(stderr, "player: %s\n", SDL_GetError());
        return 1;
    }
    if (argc == 4) {
        draw(&strip, SDL_strtoull(argv[2], NULL, 10), screen);
        return SDL_SaveBMP(screen, argv[3]) != 0;
    }
    for (; !SDL_QuitRequested(); SDL_Delay(8)) {
        draw(&strip, SDL_GetTicks64(), screen);
        SDL_UpdateWindowSurface(window);
    }
    SDL_Quit();
    return 0;
}
