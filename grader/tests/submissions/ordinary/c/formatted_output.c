#include <stdio.h>
int main(void) {
    printf("%5d|%-5d|%05d|%x|%o|%c|%s\n", 42, 42, 42, 255, 8, 'A', "text");
    printf("%.3f %e %g %%\n", 3.14159, 31415.9, 0.0001);
}
