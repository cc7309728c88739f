#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    srand(7);
    double x = rand() % 100;
    printf("%.4f %.4f %.4f\n", sqrt(x), pow(x, 1.5), sin(x));
}
