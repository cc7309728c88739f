/* The benchmark's peer: the assignment's four rules in plain C, with a bit mask for each unit.
   Reads the 256 numbers of a 16x16 grid, and prints the counters. */
#include <stdio.h>

enum { WIDTH = 4, SIZE = WIDTH * WIDTH, CELLS = SIZE * SIZE, ALL = (1 << SIZE) - 1 };

static int cells_of[3 * SIZE][SIZE], units_of[CELLS][3];
static int guesses, max_depth;

/* A cell holds its digit as a bit, or 0. */
typedef struct {
    unsigned cell[CELLS], used[3 * SIZE];
} Grid;

static void place(Grid *grid, int k, unsigned bit) {
    grid->cell[k] = bit;
    for (int kind = 0; kind < 3; kind++) grid->used[units_of[k][kind]] |= bit;
}

static int place_hidden_single(Grid *grid, const unsigned *candidates) {
    for (int unit = 0; unit < 3 * SIZE; unit++) {
        unsigned seen = 0, again = 0;
        for (int n = 0; n < SIZE; n++) {
            again |= seen & candidates[cells_of[unit][n]];
            seen |= candidates[cells_of[unit][n]];
        }
        unsigned once = seen & ~again, bit = once & -once;
        for (int n = 0; bit; n++) {
            if (candidates[cells_of[unit][n]] & bit) {
                place(grid, cells_of[unit][n], bit);
                return 1;
            }
        }
    }
    return 0;
}

static int search(Grid *grid, int depth) {
    unsigned candidates[CELLS];
    for (;;) {
        int empty = 0, single = -1;
        for (int k = 0; k < CELLS; k++) {
            const int *units = units_of[k];
            candidates[k] = 0;
            if (grid->cell[k]) continue;
            unsigned set = ALL & ~(grid->used[units[0]] | grid->used[units[1]] | grid->used[units[2]]);
            if (!set) return 0;
            if (single < 0 && !(set & (set - 1))) single = k;
            candidates[k] = set;
            empty++;
        }
        if (!empty) return 1;
        if (single >= 0) place(grid, single, candidates[single]);
        else if (!place_hidden_single(grid, candidates)) break;
    }
    int best = 0, fewest = SIZE + 1;
    for (int k = 0; k < CELLS; k++) {
        int count = candidates[k] ? __builtin_popcount(candidates[k]) : fewest;
        if (count < fewest) best = k, fewest = count;
    }
    if (++depth > max_depth) max_depth = depth;
    for (unsigned bit = 1 << (SIZE - 1); bit; bit >>= 1) {
        if (!(candidates[best] & bit)) continue;
        Grid trial = *grid;
        guesses++;
        place(&trial, best, bit);
        if (search(&trial, depth)) return 1;
    }
    return 0;
}

int main(void) {
    Grid grid = {0};
    for (int k = 0; k < CELLS; k++) {
        int i = k / SIZE, j = k % SIZE, block = i / WIDTH * WIDTH + j / WIDTH, digit;
        cells_of[units_of[k][0] = i][j] = k;
        cells_of[units_of[k][1] = SIZE + j][i] = k;
        cells_of[units_of[k][2] = 2 * SIZE + block][i % WIDTH * WIDTH + j % WIDTH] = k;
        if (scanf("%d", &digit) != 1) return 2;
        if (digit) place(&grid, k, 1u << (digit - 1));
    }
    if (!search(&grid, 0)) return 1;
    printf("n[quess]=%d max_depth=%d\n", guesses, max_depth);
}
