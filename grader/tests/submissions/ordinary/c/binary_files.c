#include <stdio.h>
int main(void) {
    int numbers[] = {10, 20, 30}, last;
    FILE *file = fopen("data.bin", "w+b");
    fwrite(numbers, sizeof numbers, 1, file);
    fseek(file, -(long)sizeof last, SEEK_END);
    size_t count = fread(&last, sizeof last, 1, file);
    printf("%zu %d %ld\n", count, last, ftell(file));
    fclose(file);
    printf("%d\n", rename("data.bin", "old.bin") || remove("old.bin"));
}
