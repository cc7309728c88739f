import java.io.File;
import java.nio.file.*;
public class TemporaryFiles {
    public static void main(String[] args) throws Exception {
        File file = File.createTempFile("notes", ".txt");
        file.deleteOnExit();
        System.out.println(Files.readString(Files.writeString(file.toPath(), "kept")));
        Files.delete(Files.createTempDirectory("box"));
    }
}
