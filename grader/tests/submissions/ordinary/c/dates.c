#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    time_t moment = 1000000000;
    char text[64];
    strftime(text, sizeof text, "%F %T %A", localtime(&moment));
    puts(text);
    setenv("TZ", "Europe/Helsinki", 1);
    tzset();
    fputs(ctime(&moment), stdout);
}
