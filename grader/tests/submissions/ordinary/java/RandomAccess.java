import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
public class RandomAccess {
    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("data", "rw")) {
            file.writeLong(42);
            file.getChannel().lock();
            System.out.println(file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, 8).getLong());
        }
    }
}
