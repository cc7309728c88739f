#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int total;
static void *count(void *unused) {
    for (int i = 0; i < 1000; i++) { pthread_mutex_lock(&lock); total++; pthread_mutex_unlock(&lock); }
    return unused;
}
static void *rest(void *unused) { pause(); return unused; }
int main(void) {
    pthread_t threads[5];
    for (int i = 0; i < 5; i++) pthread_create(&threads[i], NULL, i ? count : rest, NULL);
    pthread_cancel(threads[0]);
    for (int i = 0; i < 5; i++) pthread_join(threads[i], NULL);
    printf("%d\n", total);
}
