import java.io.*;
import java.util.*;
import java.util.zip.*;
public class Serialization {
    public static void main(String[] args) throws Exception {
        try (var out = new ObjectOutputStream(new GZIPOutputStream(new FileOutputStream("list.gz")))) {
            out.writeObject(new ArrayList<>(List.of(1, 2)));
        }
        System.out.println(new ObjectInputStream(new GZIPInputStream(new FileInputStream("list.gz"))).readObject());
    }
}
