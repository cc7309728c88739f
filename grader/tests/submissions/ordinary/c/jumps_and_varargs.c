#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
static jmp_buf back;
static void add(int count, ...) {
    va_list numbers;
    va_start(numbers, count);
    int sum = 0;
    while (count--) sum += va_arg(numbers, int);
    va_end(numbers);
    printf("%d\n", sum);
    longjmp(back, 1);
}
int main(void) {
    if (!setjmp(back)) add(3, 1, 2, 3);
    puts("back");
}
