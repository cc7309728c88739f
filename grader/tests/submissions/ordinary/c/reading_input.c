#include <stdio.h>
int main(void) {
    int count, number, sum = 0;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d", &number) == 1) sum += number;
    char word[32];
    while (scanf("%31s", word) == 1) printf("%s %d\n", word, sum);
}
