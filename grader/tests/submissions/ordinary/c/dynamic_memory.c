#include <stdio.h>
#include <stdlib.h>
int main(void) {
    long *squares = NULL;
    for (long size = 1; size <= 1 << 20; size *= 2) {
        squares = realloc(squares, size * sizeof *squares);
        squares[size - 1] = size * size;
    }
    printf("%ld\n", squares[(1 << 20) - 1]);
    free(squares);
}
