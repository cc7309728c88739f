import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
public class Copying {
    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createDirectories(Path.of("a/b")).resolve("page.html"), "text");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        Path copy = Files.move(Files.copy(file, Path.of("copy"), StandardCopyOption.COPY_ATTRIBUTES), Path.of("a/moved"));
        System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)));
        System.out.println(Files.walk(Path.of("a")).count() + " " + Files.probeContentType(file));
    }
}
