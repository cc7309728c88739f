import java.util.stream.*;
public class Streams {
    public static void main(String[] args) {
        System.out.println(IntStream.range(0, 10).boxed().collect(Collectors.partitioningBy(n -> n % 2 == 0)));
        System.out.println(LongStream.rangeClosed(1, 100_000).parallel().sum());
    }
}
