import java.util.Scanner;
public class Scanning {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) System.out.printf("%5.2f%n", in.nextInt() / 3.0);
        System.out.println(in.next());
    }
}
