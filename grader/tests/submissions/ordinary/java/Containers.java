import java.util.*;
public class Containers {
    public static void main(String[] args) {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : "to be or not to be".split(" ")) counts.merge(word, 1, Integer::sum);
        System.out.println(counts + " " + new TreeSet<>(counts.keySet()) + new PriorityQueue<>(counts.values()).peek());
    }
}
