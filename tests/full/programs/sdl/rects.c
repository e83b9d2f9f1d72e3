/* Draws each of plays.h with SDL's renderer, and prints its pixels in hex. */
#include <SDL.h>
#include <SDL_image.h>
#include <stdio.h>

#include "out/c-rects/sprites.h"

static const struct {
    const celmill_atlas_frame* rects;
    const celmill_anim* anim;
    uint32_t ms;
} plays[] = {
#include "plays.h"
};

int main(void) {
    SDL_Surface* screen = SDL_CreateRGBSurfaceWithFormat(0, HERO_FULL_W, HERO_FULL_H, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer* renderer = SDL_CreateSoftwareRenderer(screen);
    SDL_Texture* textures[SPRITES_ATLAS_PAGES];
    for (int page = 0; page < SPRITES_ATLAS_PAGES; ++page) {
        char path[64];
        snprintf(path, sizeof path, "out/c-rects/%s", sprites_pages[page]);
        textures[page] = IMG_LoadTexture(renderer, path);
        if (!textures[page]) return 1;
    }
    for (size_t i = 0; i < sizeof plays / sizeof plays[0]; ++i) {
        const celmill_atlas_frame* f = &plays[i].rects[celmill_frame_at(plays[i].anim, plays[i].ms)];
        const SDL_Rect from = {f->x, f->y, f->w, f->h};
        const SDL_Rect to = {8 + f->dx - f->pivot_x, 16 + f->dy - f->pivot_y, f->w, f->h};
        SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0);
        SDL_RenderClear(renderer);
        SDL_RenderCopy(renderer, textures[f->page], &from, &to);
        SDL_RenderPresent(renderer);
        printf("SHOT ");
        for (int byte = 0; byte < screen->pitch * screen->h; ++byte) printf("%02x", ((uint8_t*)screen->pixels)[byte]);
        printf("\n");
    }
    return 0;
}
