#include <pwd.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>
int main(void) {
    struct utsname system;
    struct rusage usage;
    uname(&system);
    printf("%s %ld %s\n", system.sysname, sysconf(_SC_NPROCESSORS_ONLN), getpwuid(0)->pw_name);
    printf("%d %d\n", isatty(1), getrusage(RUSAGE_SELF, &usage));
}
