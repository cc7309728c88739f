import java.util.concurrent.*;
public class Pools {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        System.out.println(pool.schedule(() -> 6 * 7, 20, TimeUnit.MILLISECONDS).get());
        System.out.println(CompletableFuture.supplyAsync(() -> "a", pool).thenApply(text -> text + "b").get());
        pool.shutdown();
    }
}
