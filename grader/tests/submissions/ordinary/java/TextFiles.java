import java.io.*;
public class TextFiles {
    public static void main(String[] args) throws IOException {
        try (PrintWriter out = new PrintWriter("notes.txt")) { out.println("first"); }
        try (BufferedReader in = new BufferedReader(new FileReader("notes.txt"))) { System.out.println(in.readLine()); }
        File notes = new File("notes.txt");
        System.out.println(notes.setReadOnly() && notes.setLastModified(0) && notes.renameTo(new File("old.txt")));
    }
}
