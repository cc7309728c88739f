#include <stdio.h>
#include <stdlib.h>
struct pet { const char *name; int age; };
static int by_age(const void *a, const void *b) {
    return ((const struct pet *)a)->age - ((const struct pet *)b)->age;
}
int main(void) {
    struct pet pets[] = {{"Rex", 7}, {"Tom", 2}, {"Ivy", 4}};
    qsort(pets, 3, sizeof *pets, by_age);
    for (int i = 0; i < 3; i++) puts(pets[i].name);
}
