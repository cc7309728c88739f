#include <filesystem>
#include <fstream>
#include <iostream>
namespace fs = std::filesystem;
int main() {
    fs::create_directories("a/b");
    std::ofstream("a/b/file") << "12345";
    fs::copy("a", "c", fs::copy_options::recursive);
    fs::permissions("c/b/file", fs::perms::owner_read);
    fs::resize_file("a/b/file", 2);
    fs::last_write_time("a/b/file", fs::last_write_time("c"));
    std::cout << fs::file_size("a/b/file") << int(fs::status("c/b/file").permissions()) << fs::remove_all("c") << '\n';
}
